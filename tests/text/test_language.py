import polars as pl

from isogloss.text.language import complete, identify
from isogloss.text.language_codes import language_codes
from isogloss.text.tokens import tokenize


def test_plain_posts_are_recognised():
    posts = {
        "en": "The trains are late again this morning",
        "fr": "@ann Je suis très content de ce film https://example.org/the-film",
        "es": "Hoy es un día muy triste para todos #sad",
        "de": "Ich finde das Wetter heute schrecklich",
        "pt": "Eu não gosto nada disso",
        "it": "Che bella giornata oggi, sono felice",
        "ar": "الجو جميل اليوم",
        "ja": "今日はとても楽しかった",
        "he": "אני אוהב את הסרט הזה",
    }
    assert identify(pl.Series(posts.values())).to_list() == list(posts)


def test_short_english_is_never_another_language():
    posts = [
        "so happy",
        "I hate this",
        "lol",
        "omg yaaas",
        "ugh",
        "im sad",
        "#blessed #viva #la #vida",
        "Love it 😍",
        "no",
        "aww poor baby",
    ]
    assert set(identify(pl.Series(posts))) <= {"en", None}


def test_texts_with_no_words():
    texts = pl.Series(
        [None, "", "😀 123", "https://example.org", "\0\x7f\x85\ufffe\ufdd0\U0010ffff"]
    )
    assert identify(texts).to_list() == [None] * 5
    assert identify(pl.Series([], dtype=pl.String)).dtype == pl.String


def test_codes_from_exports():
    given = pl.Series(["EN-gb", "zh_CN", "iw", "in", "French", "ckb", "und", "qme", "7", None])
    assert language_codes(given).to_list() == ["en", "zh", "he", "id", "fr", "ckb"] + [None] * 4


def test_arabic_is_told_from_its_scripts_other_languages():
    arabic = ["رائع", "چان گلتلك", "السلام علیکم", "مَرْحَبـــاً", "#صباح_الخير", "RT @ann: يلا bye"]
    others = ["سلام دوستان", "امروز هوا خيلي خوب است", "آپ کیسے ہیں", "زه ښه یم", "سڵاو چۆنی"]
    assert identify(pl.Series(arabic)).to_list() == ["ar"] * 6
    assert "ar" not in identify(pl.Series([*others, "She said يلا and then we all went home"]))


def test_a_few_english_words_do_not_make_a_post_english():
    posts = ["Hoy vimos The Lord of the Rings con mis amigos y fue una noche muy buena para todos"]
    assert identify(pl.Series(posts)).to_list() == ["es"]


def test_given_languages_are_kept():
    tokens = tokenize(pl.Series(["this is the one", "this is the one", "الجو جميل"]))
    assert complete(tokens, pl.Series(["tl", None, "fa"])).to_list() == ["tl", "en", "fa"]

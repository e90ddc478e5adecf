import polars as pl

from isogloss.text.language import identify, language_codes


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

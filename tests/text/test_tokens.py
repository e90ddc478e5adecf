import numpy as np
import polars as pl
import pytest

from isogloss.text import tokens as t
from isogloss.text.ngrams import Ngrams


def spelled(text):
    tokens = t.tokenize(pl.Series(["first", None, text]))
    own = np.arange(tokens.offsets[2], tokens.offsets[3])
    return list(zip(tokens.spellings(own), tokens.kinds[own].tolist(), strict=True))


def test_kinds_of_token():
    assert spelled("@Ann don't miss #Flu2020: 12 cases 😷🇨🇦 https://a.example/x?y :)") == [
        ("Ann", t.MENTION),
        ("don't", t.WORD),
        ("miss", t.WORD),
        ("Flu2020", t.HASHTAG),
        (":", t.PUNCTUATION),
        ("12", t.NUMBER),
        ("cases", t.WORD),
        ("😷", t.EMOJI),
        ("🇨🇦", t.EMOJI),
        ("https://a.example/x?y", t.URL),
        (":)", t.PUNCTUATION),
    ]


def test_an_email_address_is_no_mention():
    assert t.MENTION not in [kind for _, kind in spelled("ann@example.org")]


def test_unspaced_scripts_give_overlapping_pairs():
    assert [word for word, _ in spelled("東京大学 は")] == ["東京", "京大", "大学", "は"]


def test_vowel_signs_stay_inside_their_word():
    assert [word for word, _ in spelled("हिन्दी भाषा")] == ["हिन्दी", "भाषा"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["chicago", "CHICAGO", "#Chicago", "𝓒𝓱𝓲𝓬𝓪𝓰𝓸"],
        ["cordoba", "Córdoba", "Co\u0301rdoba"],
        ["dont", "don't", "don’t"],
        ["soo", "sooooo"],
        ["احمد", "أَحْمَد", "احمـــد"],
    ],
)
def test_spellings_of_one_word_share_a_hash(spellings):
    assert len(set(t.hash_words(spellings))) == 1


def test_numbers_keep_their_repeated_digits():
    assert len(set(t.hash_words(["100", "1000", "10000"]))) == 3


def test_case():
    assert t.tokenize(pl.Series(["in Paris TX"])).cases.tolist() == [t.LOWER, t.TITLE, t.CAPITALS]


def test_no_texts():
    assert len(t.tokenize(pl.Series([], dtype=pl.String)).hashes) == 0


def test_hashes_that_saved_models_hold_never_change():
    tokens = t.tokenize(pl.Series(["Hello #World 12"]))
    assert tokens.hashes.tolist() == [
        1656767905311477007,
        1347049952501568909,
        16058232639165856006,
    ]
    assert Ngrams(shortest=6, longest=6).count(tokens).indices.tolist() == [
        613236,
        1219,
        650407,
        846635,
        704379,
        466605,
        733402,
        132787,
        392962,
        950359,
    ]


def test_some_texts_keep_their_own_tokens():
    some = t.tokenize(pl.Series(["a b", "", "Cd e", "f"])).only(
        np.array([False, True, True, False])
    )
    assert some.offsets.tolist() == [0, 0, 2]
    assert some.spellings(np.arange(2)).to_list() == ["Cd", "e"]


def test_spans_come_back_as_they_were_written_in_any_plane():
    tokens = t.tokenize(pl.Series(["añ€ 🙂 Ｂig", "", "x\0y مرحبا"]))
    rows, starts, ends = (pl.Series(each) for each in ([0, 0, 1, 2], [1, 6, 0, 0], [5, 9, 0, 6]))
    assert tokens.slices(rows, starts, ends).to_list() == ["ñ€ 🙂", "Ｂig", "", "x\0y مر"]

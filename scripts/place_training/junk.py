"""Made-up profiles that name no place: scraps of ordinary posts, common words, and other names."""

from pathlib import Path
from random import Random
from typing import TypeVar

import polars as pl

from isogloss.places.candidates import find_candidates
from isogloss.places.gazetteer import COUNTRY, DISTRICT, TOWN, Gazetteer, Source, all_names
from isogloss.places.lexicon import lexicon
from isogloss.places.writing import ARABIC, CYRILLIC, EAST_ASIAN, LATIN, OTHER_SCRIPT, script_of
from place_training.tables import as_frame

T = TypeVar("T")

_LOWER = r"[\p{Ll}\p{Arabic}][\p{Ll}\p{Arabic}']*"
_ORDINARY_RUN = rf"\b{_LOWER}(,? {_LOWER}){{2,}}\b"
_TITLED_RUN = r"\b\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+)+\b"
_POSTS = {"sentiment/tweeteval": 1, "sentiment/xlmt": 2, "arabic/dart": 0.7, "arabic/aoc": 0.7}
_SCRIPTS = {LATIN: 4, CYRILLIC: 1, ARABIC: 0.5, EAST_ASIAN: 2.5, OTHER_SCRIPT: 1}
_CASINGS = {str: 10, str.capitalize: 6, str.title: 4, str.upper: 1}

# An abbreviation that people really use, judged by a gazetteer row and the key's frequencies.
USUAL_SHORT_FORM = pl.all_horizontal(
    pl.col("source").is_in([Source.CODE, Source.CAPITALS, Source.INITIALS]),
    pl.col("english_lower") <= pl.col("english_capitals").clip(0.1, 0.55),
    pl.when(pl.col("source") == Source.INITIALS)
    .then((pl.col("size") >= 6.6) & (pl.col("english_capitals") >= 0.15))
    .when(pl.col("source") == Source.CODE)
    .then((pl.col("size") >= 6.6) & (pl.col("english_capitals") >= 0.4))
    .otherwise((pl.col("size") >= 5.5) & (pl.col("english_capitals") >= 0.4)),
)


def pick(random: Random, weights: dict[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


class JunkMaker:
    def __init__(self, data: Path, random: Random) -> None:
        self.random = random
        posts = {
            name: pl.read_parquet(data / f"{name}.parquet").filter(split="train")["text"]
            for name in _POSTS
        }
        self.passages = {name: _matches(texts, _ORDINARY_RUN) for name, texts in posts.items()}
        self.titles = _matches(pl.concat(posts.values()), _TITLED_RUN)
        scripts = script_of(lexicon()["word"])
        self.common = {
            script: _by_frequency(
                lexicon().filter(scripts == script), "world_lower", "world_title", 0.2
            )
            for script in _SCRIPTS
        }
        self.acronyms = lexicon().filter(pl.col("english_capitals") >= 0.15)["word"].to_list()
        self.names = _by_frequency(lexicon(), "english_title", "english_lower", -0.15)

    def words(self) -> str:
        count = pick(self.random, {1: 3, 2: 3, 3: 2.5, 4: 1.5, 5: 1})
        if self.random.random() < 0.4:
            script = pick(self.random, _SCRIPTS)
            words, odds = self.common[script]
            space = "" if script == EAST_ASIAN and self.random.random() < 0.8 else " "
            return space.join(self.random.choices(words, cum_weights=odds, k=count))
        passage = self.random.choice(self.passages[pick(self.random, _POSTS)]).split()
        start = self.random.randrange(max(1, len(passage) - count + 1))
        return " ".join(passage[start : start + count])

    def profiles(self, count: int) -> pl.Series:
        names, odds = self.names
        titled = [
            name.title() for name in self.random.choices(names, cum_weights=odds, k=count // 6)
        ]
        titled += self.random.choices(self.titles, k=count // 6)
        titled += [word.upper() for word in self.random.choices(self.acronyms, k=count // 20)]
        texts = [pick(self.random, {str: 3, str.lower: 1})(text) for text in titled]
        texts += [pick(self.random, _CASINGS)(self.words()) for _ in range(count - len(titled))]
        return _without_places(pl.Series(texts))


def _matches(texts: pl.Series, pattern: str) -> list[str]:
    return texts.str.extract_all(pattern).explode().drop_nulls().to_list()


def _by_frequency(
    words: pl.DataFrame, case: str, other: str, margin: float
) -> tuple[list[str], list[float]]:
    words = words.filter(pl.col(case) > (pl.col(other) + margin).clip(0.2))
    return words["word"].to_list(), (words[case] * 8).exp().cum_sum().to_list()


def _without_places(texts: pl.Series) -> pl.Series:
    """Drop the texts that plainly do name a place: a large one, by a word that is mostly a name."""
    table = as_frame(find_candidates(texts, Gazetteer(all_names().clear())))
    key, size = pl.col("key"), pl.col("size")
    cased = key.str.contains(r"\p{Ll}")
    mostly_name = (pl.col("english_title") > pl.col("english_lower")) & (
        pl.col("world_title") >= pl.col("world_lower")
    )
    native = pl.col("script") == script_of(table["key"])
    kind, rare = pl.col("kind"), pl.col("world_lower") < 0.35
    large = size >= pl.when(kind == DISTRICT).then(6.3).otherwise(5)
    # Without capitals to go by, a word that is common for the place's size is just a word.
    known_uncased = pl.any_horizontal(
        (kind == COUNTRY) & (size >= 5.5),
        (kind == TOWN) & (size >= pl.when(native).then(6.2).otherwise(6.4)),
        native & large & (rare | (key.str.contains(r"\p{Han}") & (size >= 5.8))),
    )
    spelled_out = pl.all_horizontal(
        pl.when(cased)
        .then(large & (mostly_name | (pl.col("length") > 1)))
        .otherwise(known_uncased),
        pl.col("length") == pl.col("words"),
        pl.col("source") <= Source.SHORTENED,
        key.str.len_bytes() >= 3,
    )
    plain = table.filter(spelled_out | (USUAL_SHORT_FORM & (pl.col("row_length") == 1)))
    return texts.filter(~pl.int_range(len(texts), eager=True).is_in(plain["row"].implode()))

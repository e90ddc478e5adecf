"""Choosing the vocabulary: widely used words that can say what a post is about."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.classify.presets import stems
from isogloss.places.atlas import Atlas
from isogloss.places.mentions import find_mentions
from isogloss.tasks.topics.empty_words import listed_words, stop_words_among
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.search_words import are_search_words
from isogloss.tasks.topics.templates import are_template_words
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.text.tokens import HASHTAG, URL, Tokens, hash_words

MAX_WORDS = 4000
PAPER_WORDS = 2000
_ARABIC_ARTICLE = "[وف]?(?:[بك]?ال|لل)"  # after any "and", "by", "like" or "for"
_SPELLED = 15  # uses of each word that vote on its spelling
_OPTIONAL_MARKS = "[\u064b-\u0652\u0640\u0307\ufe0f\\p{Cf}]"


@dataclass(frozen=True)
class WordChoice:
    ignore: tuple[str, ...] = ()  # words of the user's; a closing * stands for any ending
    profanity: bool = False  # whether to keep it
    paper: bool = False  # stems, a token for links, and place names kept
    searched: tuple[str, ...] | None = None  # the collection's search words, if they are known

    def vocabulary(self, sample: Sample, atlas: Atlas, min_authors: int) -> Vocabulary:
        tokens = stems(sample.tokens) if self.paper else sample.tokens
        limit = PAPER_WORDS if self.paper else MAX_WORDS
        is_word = (tokens.kinds <= HASHTAG) | (self.paper & (tokens.kinds == URL))
        positions, rows = np.flatnonzero(is_word), tokens.rows[is_word]
        uses = pl.DataFrame(
            {
                "position": positions,
                "hash": tokens.hashes[positions],
                "author": sample.posts["author"].rank("dense").gather(rows),
                "lang": sample.posts["lang"].cast(pl.Categorical).gather(rows),
                "is_tag": tokens.kinds[positions] == HASHTAG,
                "in_place_name": False if self.paper else _in_place_name(tokens, atlas)[positions],
            }
        )
        forms = (
            uses.group_by("hash")
            .agg(pl.col("author").n_unique(), pl.col("in_place_name", "is_tag").mean())
            .filter(pl.col("author") >= min_authors)
            .sort("author", "hash", descending=True)
            .head(2 * limit)
        )
        uses = uses.join(forms, on="hash", how="semi", maintain_order="left")
        forms = forms.join(self._spellings(tokens, uses), on="hash", maintain_order="left")
        unwanted = stop_words_among(forms, uses) | listed_words(
            forms["word"], self.ignore, profanity=not self.profanity, stemmed=self.paper
        )
        forms = forms.filter(~unwanted, pl.col("word").str.len_chars() > 1)
        words = _words(forms)
        listed = words.explode("hash").drop_nulls()
        vocabulary = Vocabulary(
            words["word"].to_list(),
            listed["hash"].to_numpy(),
            listed["index"].to_numpy().astype(np.int32),
            words["in_place_name"].to_numpy() >= 0.5,
            self.paper,
        )
        presence, is_tag = vocabulary.presence(sample.tokens), words["is_tag"].to_numpy() > 0.5
        if self.searched is None:
            is_searched = are_search_words(words["word"], presence, sample.weights, is_tag)
        else:
            is_searched = np.isin(vocabulary.words, self.searched)
        kept = ~is_searched & ~are_template_words(presence, sample.weights)
        vocabulary = replace(vocabulary, searched=tuple(words["word"].filter(is_searched)))
        return vocabulary.keeping(kept & (np.cumsum(kept) <= limit))

    def _spellings(self, tokens: Tokens, uses: pl.DataFrame) -> pl.DataFrame:
        some = uses.group_by("hash").head(_SPELLED)
        positions = some["position"].to_numpy()
        words = tokens.spellings(positions).str.normalize("NFKC").str.to_lowercase()
        words = words.str.replace_all(_OPTIONAL_MARKS, "").str.replace_all("’", "'")
        if self.paper:
            from Stemmer import Stemmer

            stemmed = Stemmer("porter").stemWords(words.str.strip_suffix("'s").to_list())
            words = pl.Series(
                np.where(tokens.kinds[positions] == URL, "xurl", stemmed), dtype=pl.String
            )
        return some.with_columns(word=words).group_by("hash").agg(pl.col("word").mode().min())


def _words(forms: pl.DataFrame) -> pl.DataFrame:
    """Arabic writes "and the vaccine" as one word. Count it with "vaccine" and "the vaccine"."""

    def without(start: str) -> pl.Series:
        bare = forms["word"].str.replace(f"^{start}(...)", "$1")
        hashes = pl.Series(hash_words(("#" + bare).to_list()))
        return hashes.zip_with(bare != forms["word"], forms["hash"])

    # A single letter may be the word's own, so it comes off only where that leaves a known word.
    plain, shorter = without(_ARABIC_ARTICLE), without("[وبل](?:ال)?")
    is_joined = shorter.is_in(plain.implode()) & (forms["word"].str.len_chars() > 4)
    roots = shorter.zip_with(is_joined & (plain == forms["hash"]), plain)
    words = forms.group_by(roots.alias("root"), maintain_order=True)
    return words.agg(pl.first("word", "in_place_name", "is_tag"), "hash").with_row_index()


def _in_place_name(tokens: Tokens, atlas: Atlas) -> NDArray[np.bool_]:
    mentions = (
        find_mentions(tokens, atlas)
        .group_by("row", "mention", "length")
        .agg(pl.sum("weight"))
        .filter(pl.col("weight") > 0.3)
    )
    covered = mentions.select(
        pl.int_ranges("mention", pl.col("mention") + pl.col("length")).explode()
    )
    inside = np.zeros(len(tokens.hashes), np.bool_)
    inside[covered.to_series().drop_nulls().to_numpy()] = True
    return inside

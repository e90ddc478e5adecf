"""Vectors for whole words, from the embedding tables of two encoders."""

import numpy as np
import polars as pl
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.sparse import csr_array
from tokenizers import Tokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from isogloss.classify.lexicon import Lexicon
from isogloss.privacy import MIN_AUTHORS
from isogloss.text.tokens import NUMBER, PUNCTUATION, Tokens, tokenize
from isogloss.text.word_index import WordIndex

ENCODERS = {"FacebookAI/roberta-base": 256, "sentence-transformers/all-MiniLM-L6-v2": 192}


def vocabulary(tokens: Tokens, authors: NDArray[np.int64]) -> pl.DataFrame:
    """Return `hash` and `spelling` for the encoders' words, VADER's, and those of many authors."""
    vader = SentimentIntensityAnalyzer()
    pieces = pl.Series([piece for name in ENCODERS for piece in _tokenizer(name).get_vocab()])
    whole = (
        pieces.str.strip_prefix("Ġ").str.to_lowercase().filter(pieces.str.contains("^Ġ[A-Za-z]"))
    )
    uncased = pl.Series(list(_tokenizer([*ENCODERS][1]).get_vocab()))
    listed = pl.concat([whole, uncased, pl.Series(list(vader.lexicon))]).unique().sort()
    listed = listed.filter(listed.str.contains("^[a-z]+$")).to_list()
    emoji = {sign: name for sign, name in vader.emojis.items() if len(sign) == 1}
    known = tokenize(pl.Series([*listed, *emoji]))
    single = np.diff(known.offsets) == 1
    spellings = pl.Series([*listed, *emoji.values()]).filter(single)
    table = pl.DataFrame({"hash": known.hashes[known.offsets[:-1][single]], "spelling": spellings})

    uses = pl.DataFrame({"hash": tokens.hashes, "author": authors[tokens.rows]}).with_row_index()
    worded = (tokens.kinds <= PUNCTUATION) & (tokens.kinds != NUMBER)
    shared = uses.filter(worded).group_by("hash").agg(pl.min("index"), pl.n_unique("author"))
    shared = shared.filter(pl.col("author") >= MIN_AUTHORS).sort("index")
    written = tokens.spellings(shared["index"].to_numpy()).str.to_lowercase()
    both = pl.concat([table, shared.select("hash", spelling=written.str.replace_all("’", "'"))])
    return both.unique("hash", keep="first", maintain_order=True)


def word_vectors(words: pl.DataFrame) -> NDArray[np.float32]:
    """Return each encoder's main components of a word's mean piece, then its valence."""
    parts = []
    for name, width in ENCODERS.items():
        with safe_open(hf_hub_download(name, "model.safetensors"), "np") as file:
            table = file.get_tensor(next(k for k in file.keys() if "word_embeddings" in k))  # noqa: SIM118
        spelled = (" " + words["spelling"]).to_list()
        pieces = [
            each.ids for each in _tokenizer(name).encode_batch(spelled, add_special_tokens=False)
        ]
        ends, flat = np.cumsum([0, *map(len, pieces)]), np.concatenate(pieces).astype(np.int64)
        members = csr_array((np.ones(len(flat), np.float32), flat, ends), (len(pieces), len(table)))
        vectors = members @ (table - table.mean(axis=0))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        vectors -= vectors.mean(axis=0)
        main = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -width:]
        parts.append(main / main.std())
    lexicon = Lexicon.bundled()
    entries = WordIndex(lexicon.hashes).find(words["hash"].to_numpy())
    valence, negates = (np.r_[each, 0][entries] for each in (lexicon.valences, lexicon.negates))
    priors = 12 * np.column_stack([valence.clip(0), valence.clip(max=0), negates / 2])
    return np.hstack([*parts, priors], dtype=np.float32)


def _tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer

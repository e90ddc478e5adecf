"""Learning an embedding from the posts, with no label."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.nn.device import seeded
from isogloss.nn.executors import EXECUTORS
from isogloss.nn.skip_gram import Learned, Spelled, Subwords, learn_vectors
from isogloss.nn.spelling import Char2vec, Mimick, letters
from isogloss.nn.vocabulary import Sequences
from isogloss.nn.word_vectors import SPREAD, read_word2vec
from isogloss.progress import stage
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.deepgeoloc.embedding import Embedding
from isogloss.tasks.locate.deepgeoloc.keeping import Arrays, kept, kept_file, kept_weights
from isogloss.tasks.locate.deepgeoloc.recipe import EMBEDDINGS, MLLIB, Recipe
from isogloss.tasks.locate.wording import Wording, holders
from isogloss.text.tokens import tokenize

MAX_ROWS = 100_000  # of words, of n-grams, and of words from a file
_BUCKETS_PER_WORD, _MAX_BUCKETS = 16, 2_000_000
_ENOUGH_WORDS, _MOST_EPOCHS = 8_000_000, 5
_AUTHORS_AT_ONCE = 10_000
_NO_GRAMS = np.empty(0, np.int64)


def learn_embedding(wording: Wording, recipe: Recipe, least: int, seed: int) -> Embedding:
    """Only what `least` authors wrote gets a row: a word, an n-gram or a letter."""
    is_known = np.isin(np.arange(wording.lexicon.height), _commonest(holders(wording.users), least))
    if not is_known.any():
        raise IsoglossError(
            f"No word of the posts was used by {least} authors, so no word vectors can be learned. "
            "Give posts by more authors, or use --method fused."
        )
    known = wording.only(is_known)
    if recipe.embedding not in EMBEDDINGS:
        embedding = _from_file(known, Path(recipe.embedding).expanduser())
    elif recipe.embedding == "char2vec":
        embedding = _char2vec(known, _alphabet(wording, least), recipe, seed)
    else:
        embedding = _from_contexts(wording, known, recipe, least, seed)
    if not recipe.mimick or not embedding.table.any():  # a lone word is centred to zero
        return embedding
    vectors, alphabet = embedding.vectors(known.lexicon), _alphabet(wording, least)
    with seeded(seed):
        mimick = Mimick(alphabet, vectors.shape[1])
    given = np.asarray(vectors.any(axis=1))
    kept_weights(
        kept_file(recipe.checkpoint, "mimick", vectors, alphabet, seed),
        mimick,
        lambda: mimick.imitate(known.lexicon["spelling"].filter(given), vectors[given], seed),
    )
    if recipe.embedding not in EMBEDDINGS:  # the posts' common words that the file lacks
        lacking = known.lexicon["spelling"].filter(~given)
        embedding.table[np.flatnonzero(~given)] = mimick.vectors(lacking)
    return replace(embedding, speller=mimick)


def subwords_for(lexicon: pl.DataFrame, recipe: Recipe) -> Subwords | None:
    buckets = recipe.buckets or min(_BUCKETS_PER_WORD * lexicon.height, _MAX_BUCKETS)
    return (
        Subwords(recipe.shortest, recipe.longest, buckets)
        if recipe.embedding == "fasttext"
        else None
    )


def skip_gram(known: Wording, subwords: Subwords | None, recipe: Recipe, seed: int) -> Learned:
    corpus, spellings = Sequences(known.words, known.offsets), known.lexicon["spelling"].to_list()
    how = _how(known, recipe) | {"seed": seed}
    with stage("Learning word vectors"):
        if recipe.embedding == MLLIB and (executors := EXECUTORS.get()):
            words = executors.word2vec(
                Spelled(corpus, np.array(spellings, object)), spellings, **how
            )
            return Learned(words, words[:0], words[:0])
        is_skip_gram = recipe.context == "skip-gram"
        return learn_vectors(corpus, spellings, subwords, skip_gram=is_skip_gram, **how)


def vectors_file(known: Wording, recipe: Recipe, *more: Any) -> Path | None:
    corpus = (known.words, known.offsets, known.lexicon["spelling"].to_list())
    how = (recipe.embedding, recipe.context, _how(known, recipe))
    return kept_file(recipe.checkpoint, "vectors", *corpus, *how, *more)


def _how(known: Wording, recipe: Recipe) -> dict[str, Any]:
    enough = int(np.clip(round(_ENOUGH_WORDS / len(known.words)), 1, _MOST_EPOCHS))
    return {
        "dimensions": recipe.dimensions,
        "window": recipe.window,
        "epochs": recipe.embedding_epochs or enough,
    }


def _from_contexts(
    wording: Wording, known: Wording, recipe: Recipe, least: int, seed: int
) -> Embedding:
    subwords, hashes = subwords_for(wording.lexicon, recipe), known.lexicon["hash"].to_numpy()
    grams, trained = _NO_GRAMS, np.ones(len(hashes), np.bool_)
    if subwords:
        of_word = subwords.count(wording.lexicon["spelling"].to_list())
        grams = _commonest(_authors(wording, of_word), least)
        # An n-gram of rare words alone starts at zero, for tuning to fill.
        is_known = np.isin(wording.lexicon["hash"].to_numpy(), hashes)
        trained = np.r_[trained, holders(of_word[is_known])[grams] > 0]

    def compute() -> Arrays:
        learned = skip_gram(known, subwords, recipe, seed)
        table = np.vstack([learned.words, learned.subwords[grams]])
        vectors = Embedding(hashes, grams, table, len(hashes), subwords).vectors(known.lexicon)
        # Vectors from a small corpus all lean one way, which says nothing of any word.
        centre = vectors.mean(axis=0)
        return {"table": (table - centre) * trained[:, None] * scale_of(vectors - centre)}

    table = kept(vectors_file(known, recipe, subwords, grams, seed), compute)["table"]
    return Embedding(hashes, grams, table, len(hashes), subwords)


def _char2vec(known: Wording, alphabet: NDArray[np.uint64], recipe: Recipe, seed: int) -> Embedding:
    with seeded(seed):
        speller = Char2vec(alphabet, recipe.dimensions, recipe.character_width)
    spellings, corpus = known.lexicon["spelling"], Sequences(known.words, known.offsets)

    def learn() -> None:
        contexts = skip_gram(known, None, recipe, seed).contexts
        speller.predict_contexts(spellings, corpus, contexts, recipe.window, seed)

    kept_weights(vectors_file(known, recipe, speller, alphabet, seed), speller, learn)
    hashes = known.lexicon["hash"].to_numpy()
    return Embedding(hashes, _NO_GRAMS, speller.vectors(spellings), len(hashes), speller=speller)


def _from_file(known: Wording, path: Path) -> Embedding:
    own = known.lexicon["hash"].to_numpy()
    hashes, vectors = read_word2vec(path, MAX_ROWS, tokenize)
    is_new = ~np.isin(hashes, own)
    if is_new.all():
        raise IsoglossError(
            f"{path}: has none of the posts' common words. Give vectors for their language."
        )
    words = np.concatenate([own, hashes[is_new]])
    embedding = Embedding(
        words, _NO_GRAMS, np.zeros((len(words), vectors.shape[1]), np.float32), len(own)
    )
    embedding.table[embedding.numbers(pl.DataFrame({"hash": hashes}))] = vectors * scale_of(vectors)
    return embedding


def scale_of(vectors: NDArray[Any]) -> np.float32:
    return np.float32(SPREAD / (vectors.std() or 1))


def _authors(wording: Wording, of_word: csr_array) -> NDArray[np.int64]:
    """Count the authors of each feature, given those of each word: (lexicon, features)."""
    users, counts = wording.users, np.zeros(of_word.shape[1], np.int64)
    for first in range(0, users.shape[0], _AUTHORS_AT_ONCE):
        counts += holders(users[first : first + _AUTHORS_AT_ONCE] @ of_word)
    return counts


def _commonest(authors: NDArray[np.int64], least: int) -> NDArray[np.int64]:
    """Return the features of the most authors, in rising order."""
    shared = np.flatnonzero(authors >= least)
    return np.sort(shared[np.argsort(-authors[shared], kind="stable")[:MAX_ROWS]])


def _alphabet(wording: Wording, least: int) -> NDArray[np.uint64]:
    spelled = letters(wording.lexicon["spelling"])
    points, numbers = np.unique(spelled.words, return_inverse=True)
    words = np.repeat(np.arange(len(spelled)), spelled.sizes)
    of_word = from_entries(words, numbers, 1, (len(spelled), len(points)))
    return points[_commonest(_authors(wording, of_word), least)].astype(np.uint64)

"""Vectors for whole texts from a sentence-transformers model, cached on disk by the text's hash."""

import hashlib
import threading
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from isogloss.errors import IsoglossError
from isogloss.nn.device import best_device, precision
from isogloss.nn.model_source import local_folder
from isogloss.output import staged_file
from isogloss.progress import track
from isogloss.stats.splits import draws

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_CHUNK = 5000  # texts; an interrupted run loses no more
_TOKENS = 128
_LINKS_AND_HANDLES = r"https?://\S+|@\w+"


class SentenceEmbedder:
    """`name` is a hub model or a folder. Without one, the default is used but never downloaded."""

    def __init__(self, name: str = "", *, cache: bool = True) -> None:
        self.name, self.cache = name, cache
        self._model: Any = None
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        """A loaded model travels to Spark's executors, which may have no copy. A lock cannot."""
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def load(self) -> Any:
        if self._model is None:
            name = self.name or DEFAULT_MODEL
            folder = local_folder(name, f"embeddings={name}", DEFAULT_MODEL)
            if folder:
                self.name = str(folder.resolve())
            logging.disable_progress_bar()  # type: ignore[no-untyped-call]
            try:
                self._model = SentenceTransformer(
                    self.name or DEFAULT_MODEL,
                    device=best_device().type,
                    local_files_only=bool(folder) or not self.name,
                )
            except (OSError, ValueError) as error:
                raise IsoglossError(self._refusal(error)) from error
            self._model.max_seq_length = min(self._model.max_seq_length or _TOKENS, _TOKENS)
        return self._model

    def __call__(self, texts: pl.Series) -> NDArray[np.float32]:
        """Return unit vectors, shape (texts, width). Links and handles are left out of the text."""
        texts = texts.str.replace_all(_LINKS_AND_HANDLES, " ")
        keys, firsts, copies = np.unique(draws(texts, 0), return_index=True, return_inverse=True)
        with self._lock:
            model = self.load()
            width = model.get_embedding_dimension()
            vectors, is_missing = np.zeros((len(keys), width), np.float16), np.ones(len(keys), bool)
            folder = self._folder(model) if self.cache else None
            for path in sorted(folder.glob("*.npy")) if folder else ():
                stored = np.load(path, mmap_mode="r")
                _, here, there = np.intersect1d(keys, stored["key"], True, return_indices=True)
                vectors[here], is_missing[here] = stored["vector"][there], False
            missing = np.flatnonzero(is_missing)
            starts = range(0, len(missing), _CHUNK)
            for start in track(starts, "Embedding posts", len(starts)) if len(missing) else ():
                rows = missing[start : start + _CHUNK]
                with precision(mixed=True):
                    vectors[rows] = model.encode(
                        texts.gather(firsts[rows]).to_list(),
                        normalize_embeddings=True,
                        show_progress_bar=False,
                    )
                if folder:
                    _store(folder, keys[rows], vectors[rows])
        return vectors.astype(np.float32)[copies]

    def _folder(self, model: Any) -> Path:
        """Named after the weights, so that a changed model never meets the old one's vectors."""
        digest = hashlib.sha256(repr(model).encode())
        for weights in model.parameters():
            digest.update(
                weights.detach()
                .flatten()[:: 1 + weights.numel() // 256]
                .float()
                .cpu()
                .numpy()
                .tobytes()
            )
        return Path(cached_assets_path("isogloss", "embeddings", digest.hexdigest()[:16]))

    def _refusal(self, error: Exception) -> str:
        if not self.name:
            return (
                "The sentence embeddings are not on this machine. To download them, give the "
                f"setting embeddings={DEFAULT_MODEL}."
            )
        cause = str(error).splitlines()[0]
        return f"embeddings={self.name}: cannot be loaded ({cause}). Check the name or the folder."


def _store(folder: Path, keys: NDArray[np.float64], vectors: NDArray[np.float16]) -> None:
    records = np.empty(len(keys), [("key", np.float64), ("vector", np.float16, vectors.shape[1:])])
    records["key"], records["vector"] = keys, vectors
    with staged_file(folder / f"{uuid4().hex}.npy") as path:
        np.save(path, records)

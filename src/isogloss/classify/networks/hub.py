"""A Hugging Face sequence classifier with its tokeniser: opening it, feeding it and saving it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from isogloss.classify.classifier import Arrays, Floats
from isogloss.classify.networks.fitting import Logits, load_weights, score_rows, weights_of
from isogloss.errors import IsoglossError
from isogloss.nn.batches import Examples
from isogloss.nn.device import best_device, has_fast_bfloat16, to_tensor
from isogloss.nn.model_source import local_folder

_SCORING_BATCH = 64


class HubModel:
    def __init__(self, network: Any, tokenizer: Tokenizer, untrained: set[str]) -> None:
        self.network, self.tokenizer = network, tokenizer
        self.untrained = untrained  # the weights that the source lacked

    @classmethod
    def open(cls, name: str, option: str, max_tokens: int, **config: Any) -> Self:
        """`option` is how the user gave the name. Code that comes with a model is never run."""
        source = _source(name, option)
        try:
            with _quiet():
                network, report = AutoModelForSequenceClassification.from_pretrained(
                    source,
                    trust_remote_code=False,
                    dtype=torch.float32,
                    output_loading_info=True,
                    ignore_mismatched_sizes=bool(config),
                    **config,
                )
                wrapper: Any = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            tokenizer = wrapper.backend_tokenizer
        except (OSError, ValueError, RuntimeError, AttributeError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise IsoglossError(
                f"{option}: cannot be opened ({cause}). Check the name and the connection, or "
                "give a folder that holds a Hugging Face model and its tokeniser."
            ) from error
        if tokenizer.get_vocab_size() <= len(wrapper.all_special_ids):
            raise IsoglossError(f"{option}: has no tokeniser. Save it in the same folder.")
        if wrapper.pad_token_id is None:
            raise IsoglossError(f"{option}: cannot pad texts. Give an encoder, such as a BERT.")
        if getattr(network.config, "pad_token_id", None) is None:
            network.config.pad_token_id = wrapper.pad_token_id
        # RoBERTa spends two of its positions on padding.
        positions = getattr(network.config, "max_position_embeddings", max_tokens + 2) - 2
        tokenizer.enable_truncation(min(max_tokens, positions))
        tokenizer.no_padding()
        return cls(network.to(best_device()).eval(), tokenizer, set(report["missing_keys"]))

    def read(self, texts: pl.Series, network: Any) -> tuple[Logits, NDArray[np.int64]]:
        """Return the network as a function of row numbers, and each row's length in pieces."""
        encoded = self.tokenizer.encode_batch_fast(_masked(texts).to_list())
        pieces = [torch.tensor(text.ids, dtype=torch.int64) for text in encoded]
        lengths = np.array([len(text) for text in pieces], np.int64)

        def logits(rows: Examples) -> Tensor:
            ids = torch.nn.utils.rnn.pad_sequence(
                [pieces[row] for row in rows], True, network.config.pad_token_id
            )
            present = to_tensor(np.arange(ids.shape[1]) < lengths[rows, None])
            answer = network(input_ids=ids.to(present.device), attention_mask=present.long())
            return answer.logits  # type: ignore[no-any-return]

        return logits, lengths

    def scores(self, texts: pl.Series, mixed: bool) -> Floats:
        network = self._in_bfloat16 if mixed and has_fast_bfloat16() else self.network
        return score_rows(*self.read(texts, network), network.config.num_labels, _SCORING_BATCH)

    @cached_property
    def _in_bfloat16(self) -> Any:
        """A copy, which scores a quarter faster than casting the weights for each batch."""
        return deepcopy(self.network).bfloat16()

    def state(self) -> tuple[dict[str, Any], Arrays]:
        config = json.loads(self.network.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        tokenizer = np.frombuffer(self.tokenizer.to_str().encode(), np.uint8)
        return {"config": config}, weights_of(self.network) | {"tokenizer": tokenizer}

    @classmethod
    def restore(cls, values: dict[str, Any], arrays: Arrays) -> Self:
        network = AutoModelForSequenceClassification.from_config(  # type: ignore[no-untyped-call]
            AutoConfig.for_model(**values["config"]), trust_remote_code=False
        )
        load_weights(network, arrays)
        return cls(network, Tokenizer.from_str(arrays["tokenizer"].tobytes().decode()), set())


def _source(name: str, option: str) -> str:
    folder = local_folder(name, option, "FacebookAI/roberta-base")
    if folder and not (folder / "config.json").is_file():
        raise IsoglossError(f"{option}: no config.json here. Give a Hugging Face model's folder.")
    return str(folder or name)


def _masked(texts: pl.Series) -> pl.Series:
    """Write handles and links as models trained on posts have seen them."""
    return (
        texts.fill_null("")
        .str.replace_all(r"(?i)(https?://|\bwww\.)\S+", "http")
        .str.replace_all(r"\B@\w+", "@user")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """transformers would print a table of the new head's weights, which are new on purpose."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]

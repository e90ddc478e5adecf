"""Finding place names with spaCy's entity recogniser, in place of the gazetteer's own scan."""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from isogloss.errors import IsoglossError, needing_extra
from isogloss.places.atlas import Atlas
from isogloss.places.mentions import mention_readings, read_spans
from isogloss.text.tokens import Tokens

_PLACE_LABELS = {"GPE", "LOC"}
_LONGEST_TEXT = 100_000
# A spaCy pipeline is not safe to share between threads.
_in_use = Lock()


def find_mentions_with_spacy(
    tokens: Tokens, atlas: Atlas, model: str = "en_core_web_sm"
) -> pl.DataFrame:
    """Return what `find_mentions` does. spaCy finds the spans, and the gazetteer places them."""
    with _in_use:
        documents = _pipeline(model).pipe(tokens.texts.str.head(_LONGEST_TEXT), batch_size=256)
        entities = [
            (row, entity.start_char, entity.end_char)
            for row, document in enumerate(documents)
            for entity in document.ents
            if entity.label_ in _PLACE_LABELS
        ]
    spans = pl.DataFrame(
        entities, schema={"row": pl.UInt32, "start": pl.Int64, "end": pl.Int64}, orient="row"
    )
    text_starts = tokens.text_starts[spans["row"].to_numpy()]
    first = np.searchsorted(tokens.ends, text_starts + spans["start"].to_numpy(), "right")
    after = np.searchsorted(tokens.starts, text_starts + spans["end"].to_numpy())
    spans = spans.with_columns(mention=first, length=np.minimum(after - first, 255))
    spans, places = read_spans(tokens, spans.filter(after > first))
    # The recogniser's word for it makes a doubtful name likelier, but not certain.
    return mention_readings(spans.with_columns(chance=pl.col("alone").sqrt()), places, atlas)


@cache
def _pipeline(model: str) -> Any:
    with needing_extra("spacy", "--recogniser spacy"):
        import spacy
    try:
        return spacy.load(model, enable=["tok2vec", "ner"])
    except OSError as error:
        raise IsoglossError(
            f"{model}: no such spaCy model here. Add it with: python -m spacy download {model}"
        ) from error

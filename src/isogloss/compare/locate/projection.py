"""A network's view of the test authors, flattened to two dimensions."""

import numpy as np
import polars as pl

from isogloss.compare.locate.trial import Trial
from isogloss.tasks.locate.locator import Locator

MAX_POINTS = 1000
_PERPLEXITY = 30


def projected(locator: Locator, trial: Trial) -> pl.DataFrame | None:
    """Return `region`, `x` and `y` by t-SNE, if the method has a hidden layer."""
    represent = getattr(locator, "representations", None)
    if represent is None:
        return None
    from sklearn.manifold import TSNE

    # In random order, so that no point can be matched to a row of the input.
    sample = trial.truth.sample(min(MAX_POINTS, trial.truth.height), shuffle=True, seed=trial.seed)
    states = represent(sample["row"].to_numpy().astype(np.int64))
    perplexity = min(_PERPLEXITY, (len(states) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, init="random", max_iter=500, random_state=trial.seed % 2**32)
    x, y = tsne.fit_transform(states).astype(float).T
    return sample.select("region").with_columns(x=x, y=y)

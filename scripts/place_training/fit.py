"""Fitting a Network where the true item of each group is only known through its likelihood."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray

from isogloss.places.network import Network
from isogloss.privacy import MIN_AUTHORS

BATCH_GROUPS = 512


@dataclass
class Examples:
    """Groups of items, of which one or none is true. A group's items are neighbours."""

    features: NDArray[np.float32]  # (features, items)
    cues: pl.DataFrame  # (items, slots)
    items: pl.DataFrame  # group, author, likelihood, lift; per group: likelihood_of_none, weight

    @classmethod
    def join(cls, parts: list["Examples"]) -> "Examples":
        items = pl.concat(
            (part.items.with_columns(part=number) for number, part in enumerate(parts)),
            how="diagonal_relaxed",
        )
        return cls(
            np.hstack([part.features for part in parts]),
            pl.concat(part.cues for part in parts),
            items.with_columns(group=pl.struct("part", "group").rle_id()),
        )


def _cue_numbers(examples: Examples) -> tuple[pl.DataFrame, NDArray[Any]]:
    """Return the cues that enough real authors used, and each item's rows of it, counted from 1."""
    used = examples.cues.with_columns(examples.items["author"]).drop_nulls("author")
    counts = used.unpivot(index="author", variable_name="slot", value_name="cue").drop_nulls()
    known = counts.group_by("slot", "cue").agg(pl.col("author").n_unique())
    known = (
        known.filter(pl.col("author") >= MIN_AUTHORS).sort("slot", "cue").with_row_index(offset=1)
    )
    numbers = [
        slot.replace_strict(
            *known.filter(slot=slot.name).select("cue", "index"), default=0
        ).fill_null(0)
        for slot in examples.cues
    ]
    return known.select("slot", "cue"), np.column_stack(numbers).astype(np.int64)


def fit(examples: Examples, *, hidden: int, epochs: int, cue_penalty: float) -> Network:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    known, numbers = _cue_numbers(examples)
    features, cues = torch.tensor(examples.features.T.copy()), torch.tensor(numbers)
    items = examples.items
    likelihood, lift = (items[name].cast(pl.Float32).to_torch() for name in ("likelihood", "lift"))
    groups = items.group_by("group", maintain_order=True).agg(
        pl.len(), pl.first("likelihood_of_none", "weight")
    )
    sizes = groups["len"].cast(pl.Int64).to_torch()
    starts = sizes.cumsum(0) - sizes
    none, weight = (
        groups[name].cast(pl.Float32).to_torch() for name in ("likelihood_of_none", "weight")
    )

    first, output = (
        torch.nn.Linear(features.shape[1], hidden),
        torch.nn.Linear(hidden, 1, bias=False),
    )
    direct = torch.nn.Linear(features.shape[1], 1)
    cue_weights = torch.zeros(known.height + 1, requires_grad=True)
    dense = [*first.parameters(), *output.parameters(), *direct.parameters()]
    optimiser = torch.optim.AdamW(
        [{"params": dense, "weight_decay": 0.03}, {"params": [cue_weights], "weight_decay": 0}]
    )
    steps = epochs * -(-groups.height // BATCH_GROUPS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.012, total_steps=steps, pct_start=0.1
    )
    for _ in range(epochs):
        for batch in torch.randperm(groups.height).split(BATCH_GROUPS):
            group = torch.repeat_interleave(sizes[batch])
            at = (
                torch.arange(len(group))
                + (starts[batch] - sizes[batch].cumsum(0) + sizes[batch])[group]
            )
            scores = (output(first(features[at]).relu()) + direct(features[at]))[:, 0]
            scores = scores + (cue_weights[cues[at]] * (cues[at] > 0)).sum(1)
            fits = _log_likelihood(scores, group, likelihood[at], lift[at], none[batch])
            penalty = cue_penalty * cue_weights.square().sum() / groups.height
            optimiser.zero_grad()
            (penalty - (weight[batch] * fits).mean()).backward()
            optimiser.step()
            schedule.step()
    layers = {
        "hidden": first.weight,
        "hidden_bias": first.bias,
        "output": output.weight[0],
        "direct": direct.weight[0],
        "bias": direct.bias,
    }
    return Network(
        {name: values.detach().numpy() for name, values in layers.items()},
        known.with_columns(weight=cue_weights.detach().numpy()[1:].round(3)),
    )


def _log_likelihood(scores, group, likelihood, lift, none) -> torch.Tensor:
    """As at run time, the collection's lift shifts weight between items but not to or from none."""

    def total(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(none), dtype=torch.float64).index_add(0, group, values)

    odds = scores.double().exp()
    lifted = odds * lift.exp()
    given_place = total(lifted * likelihood) / total(lifted)
    return (total(odds) * given_place + none + 1e-30).log() - total(odds).log1p()

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from isogloss import IsoglossError
from isogloss.nn import training
from isogloss.nn.dense import ByteDropout
from isogloss.nn.device import seeded, to_tensor
from isogloss.nn.training import Schedule, train

INPUTS = np.random.default_rng(0).normal(size=(60, 3)).astype(np.float32)
TARGETS = INPUTS @ np.array([[1], [-2], [0]], np.float32)
EXAMPLES, HELD_OUT = np.arange(50), np.arange(50, 60)
SCHEDULE = Schedule(0.05, epochs=8, batch_size=16, mixed_precision=False)


def fit(schedule, targets=TARGETS, held_out=HELD_OUT, dropout=0.25, steps=None, **options):
    with seeded(0):
        network = torch.nn.Sequential(ByteDropout(dropout), torch.nn.Linear(3, 1))

    def loss(rows):
        if steps is not None and next(steps, None) is None:
            raise KeyboardInterrupt
        return (network(to_tensor(INPUTS[rows])) - to_tensor(targets[rows])).square().mean()

    run = train(network, loss, EXAMPLES, held_out, schedule, **{"seed": 0} | options)
    return run, network[1].weight[0].tolist()


@pytest.mark.parametrize("batch_size", [None, 16])
def test_it_learns_in_batches_or_all_at_once(batch_size):
    schedule = replace(SCHEDULE, epochs=150, batch_size=batch_size)
    run, weights = fit(schedule, held_out=HELD_OUT[:0], dropout=0)
    assert run.epoch == 150
    assert weights == pytest.approx([1, -2, 0], abs=0.05)


def test_it_stops_early_and_returns_to_the_best_weights():
    contrary = np.vstack([TARGETS[:50], -TARGETS[50:]])
    run, weights = fit(replace(SCHEDULE, epochs=100, patience=3), contrary)
    assert (run.best_epoch, run.epoch) == (1, 4)
    assert weights == fit(replace(SCHEDULE, epochs=1), contrary)[1]


def test_the_seed_alone_decides_and_the_callers_generator_is_untouched():
    before = torch.get_rng_state()
    assert fit(SCHEDULE)[1] == fit(SCHEDULE)[1] != fit(SCHEDULE, seed=1)[1]
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("stop", [15, 17, 19])
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, stop):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    checkpoint = tmp_path / "run.safetensors"
    schedule, lengths = replace(SCHEDULE, warmup=0.2, max_gradient=1), np.arange(60) % 7
    options = {"checkpoint": checkpoint, "lengths": lengths}
    # An epoch measures four batches and the held-out rows, so these stop in the fourth of eight.
    with pytest.raises(KeyboardInterrupt):
        fit(schedule, steps=iter(range(stop)), **options)
    resumed = fit(schedule, steps=iter(range(40 - stop)), **options)
    assert resumed[1] == fit(schedule, lengths=lengths)[1]


def test_a_warmup_makes_a_slanted_triangle():
    schedule = Schedule(1.0, epochs=10, warmup=0.2)
    assert [schedule.rate_at(at) for at in (1, 2, 8, 10)] == pytest.approx([0.5, 1, 0.25, 0])


def test_each_part_moves_at_its_share_of_the_rate():
    parts = torch.nn.ModuleList(torch.nn.Linear(1, 1, bias=False) for _ in range(2))
    before = [part.weight.item() for part in parts]
    shares = list(zip(parts, [1, 0.25], strict=True))

    def loss(_):
        return sum(part.weight.sum() for part in parts)

    train(parts, loss, EXAMPLES, HELD_OUT[:0], Schedule(0.1, 1), seed=0, rate_shares=shares)
    # Adam's first step is as long as the rate.
    moved = [start - part.weight.item() for start, part in zip(before, parts, strict=True)]
    assert moved == pytest.approx([0.1, 0.025], abs=1e-6)


def test_a_damaged_checkpoint_and_a_diverging_loss_are_named(tmp_path):
    (tmp_path / "run").write_text("half a file")
    with pytest.raises(IsoglossError, match="not a checkpoint"):
        fit(SCHEDULE, checkpoint=tmp_path / "run")
    with pytest.raises(IsoglossError, match="diverged in epoch 1"):
        fit(SCHEDULE, TARGETS * np.nan)

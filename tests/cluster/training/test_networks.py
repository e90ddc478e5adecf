import os
import signal
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from isogloss import IsoglossError
from isogloss.cluster.training import networks, training_on
from isogloss.nn.device import seeded
from isogloss.nn.training import Schedule, train

pytestmark = pytest.mark.cluster

SCHEDULE = Schedule(0.05, 4, 33, mixed_precision=False, max_gradient=1.0, weight_decay=0.1)


@pytest.fixture(scope="module")
def two(spark):
    """The session, once both executors have come."""
    deadline = time.monotonic() + 120
    while spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() < 3:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return spark


def fitted(schedule=SCHEDULE, watch=None, **options):
    with seeded(0):
        inputs = torch.randn(131, 5)
        used = nn.Sequential(nn.Linear(5, 8), nn.Tanh(), nn.Linear(8, 1))
        network = nn.ModuleList([used, nn.Linear(2, 2)])

    def loss(rows):
        if watch and used.training:
            watch(rows)
        return (used(inputs[rows])[:, 0] - inputs[rows].sum(dim=1).sin()).square().mean()

    run = train(network, loss, np.arange(97), np.arange(97, 131), schedule, seed=0, **options)
    return run, torch.cat([weight.flatten() for weight in network.parameters()])


def test_two_executors_halve_each_batch_and_learn_what_one_process_does(two, tmp_path):
    def log(rows):
        with (tmp_path / str(torch.distributed.get_rank())).open("a") as file:
            print(*rows, file=file)

    alone, expected = fitted()
    with training_on(two):
        run, weights = fitted(watch=log)
    torch.testing.assert_close(weights, expected, atol=1e-5, rtol=0)
    assert (run.best_epoch, run.best_loss) == (alone.best_epoch, pytest.approx(alone.best_loss))
    first, second = ((tmp_path / rank).read_text().split() for rank in "01")
    # Batches of 33, 32 and 32, four times.
    assert (len(first), len(second)) == (4 * 49, 4 * 48)
    assert sorted(map(int, first + second)) == sorted([*range(97)] * 4)


def test_legs_and_the_drivers_checkpoint_change_nothing(two, tmp_path, monkeypatch):
    monkeypatch.setattr(networks, "LEG_SECONDS", 0)
    schedule, checkpoint = replace(SCHEDULE, epochs=1, batch_size=50), tmp_path / "run"
    with training_on(two):
        weights = fitted(schedule, checkpoint=checkpoint)[1]
    torch.testing.assert_close(weights, fitted(schedule)[1], atol=1e-5, rtol=0)
    assert checkpoint.exists()
    assert torch.equal(fitted(schedule, checkpoint=checkpoint)[1], weights)


def test_divergence_is_one_message(two):
    with training_on(two), pytest.raises(IsoglossError, match=r"^Training diverged"):
        fitted(replace(SCHEDULE, learning_rate=1e30))


@pytest.mark.faults
def test_training_outlives_an_executor(two, tmp_path):
    def kill_once(rows):
        if torch.distributed.get_rank() == 1 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            # This worker's parent is Spark's Python daemon, and that one's is the executor.
            executor = int(
                Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()[1]
            )
            assert b"CoarseGrainedExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_bytes()
            for process in (executor, os.getpid()):
                os.kill(process, signal.SIGKILL)

    with training_on(two):
        weights = fitted(watch=kill_once)[1]
    assert (tmp_path / "killed").exists()
    torch.testing.assert_close(weights, fitted()[1], atol=1e-5, rtol=0)

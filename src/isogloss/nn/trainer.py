"""The one training loop, for one process or a team of them: Adam and early stopping."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.batches import Examples, cut, shuffled
from isogloss.nn.checkpoint import Run
from isogloss.nn.device import best_device, precision, seeded, set_random_state
from isogloss.nn.team import Team

Loss = Callable[[Examples], Tensor]  # the mean over the numbered examples


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    epochs: int  # at most
    batch_size: int | None = None  # None takes all examples at once, in their given order
    patience: int = 10  # epochs without a lower held-out loss
    tolerance: float = 0.0  # a smaller fall in it does not count
    min_epochs: int = 0
    check_every: int = 1  # epochs
    weight_decay: float = 0.0
    mixed_precision: bool = True  # bfloat16 products, where the hardware has them
    warmup: float | None = (
        None  # the share of `epochs` in which the rate rises; None keeps it level
    )
    max_gradient: float | None = None  # a longer gradient is scaled down to this norm
    plain: bool = False  # stochastic gradient descent, in place of Adam

    def rate_at(self, epochs_done: float) -> float:
        """With a warmup, rise from zero and fall back to it in straight lines: the slanted
        triangle of Howard and Ruder (2018)."""
        if self.warmup is None:
            return self.learning_rate
        done = epochs_done / self.epochs
        height = done / self.warmup if done < self.warmup else (1 - done) / (1 - self.warmup)
        return self.learning_rate * height


@dataclass(frozen=True)
class Trainer:
    network: nn.Module
    loss: Loss
    examples: Examples
    held_out: Examples
    schedule: Schedule
    seed: int
    lengths: NDArray[Any] | None
    rate_shares: Sequence[tuple[nn.Module, float]]

    def start(self) -> Run:
        self.network.to(best_device())
        optimiser = (torch.optim.SGD if self.schedule.plain else torch.optim.AdamW)(
            [{"params": list(part.parameters())} for part, _ in self.rate_shares],
            self.schedule.learning_rate,
            weight_decay=self.schedule.weight_decay,
            fused=True,
        )
        return Run(self.network, optimiser)

    def is_finished(self, run: Run) -> bool:
        waited = run.epoch - run.best_epoch if run.best_weights else 0
        return run.epoch >= self.schedule.epochs or (
            waited >= self.schedule.patience and run.epoch >= self.schedule.min_epochs
        )

    def steps(self, run: Run, team: Team) -> Generator[float]:
        """Train to the end. Wherever `run` could be saved, yield the epochs done since the last."""
        schedule = self.schedule
        while not self.is_finished(run):
            self.network.train()
            with seeded(self.seed, run.epoch):
                batches = shuffled(self.examples, schedule.batch_size, self.lengths)
                if run.batch and run.random is not None:
                    set_random_state(run.random)
                for batch in batches[run.batch :]:
                    rate = schedule.rate_at(run.epoch + (run.batch + 0.5) / len(batches))
                    # Each member drops out its own units, though a run keeps one random state.
                    own = (self.seed, run.epoch, run.batch + 1, team.rank)
                    with seeded(*own) if team.size > 1 else nullcontext():
                        self._step(run, team, batch, rate)
                    run.batch += 1
                    yield 1 / len(batches)
            run.epoch, run.batch = run.epoch + 1, 0
            if len(self.held_out) and run.epoch % schedule.check_every == 0:
                run.note(self._checked(self._held_out_loss(team), run), schedule.tolerance)
            yield 0.0

    def _step(self, run: Run, team: Team, batch: Examples, rate: float) -> None:
        for group, (_, share) in zip(run.optimiser.param_groups, self.rate_shares, strict=True):
            group["lr"] = rate * share
        run.optimiser.zero_grad()
        own, weight = team.share(batch)
        loss = self._measure(own) * weight
        self._checked(team.total(loss.item()), run)
        loss.backward()  # type: ignore[no-untyped-call]
        team.add_gradients(self.network.parameters())
        if self.schedule.max_gradient:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.schedule.max_gradient)
        run.optimiser.step()

    @torch.no_grad()
    def _held_out_loss(self, team: Team) -> float:
        self.network.eval()
        batches = cut(self.held_out, self.schedule.batch_size, self.lengths)
        own = batches[team.rank :: team.size]
        return team.total(sum(self._measure(b).item() * len(b) for b in own)) / len(self.held_out)

    def _measure(self, batch: Examples) -> Tensor:
        with precision(self.schedule.mixed_precision):
            return self.loss(batch)

    def _checked(self, loss: float, run: Run) -> float:
        if not math.isfinite(loss):
            raise IsoglossError(
                f"Training diverged in epoch {run.epoch + 1}. Give a learning rate lower than "
                f"{self.schedule.learning_rate}."
            )
        return loss

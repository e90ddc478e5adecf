"""The training loop on the executors, in legs. After each, the driver has the run's whole state:
it can save a checkpoint, and a lost executor costs one leg."""

import io
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

import torch
from py4j.protocol import Py4JJavaError
from pyspark import Broadcast, cloudpickle
from pyspark.sql import SparkSession
from safetensors.torch import load, save

from isogloss.cluster.training.distributor import Distributor, joined
from isogloss.cluster.training.limits import TRAINERS, limit
from isogloss.errors import IsoglossError
from isogloss.nn.checkpoint import Run
from isogloss.nn.device import best_device
from isogloss.nn.trainer import Trainer

LEG_SECONDS = 300.0
_TRIES = 3
_FEWEST_EXAMPLES = 8  # of a batch, for one process


def legs(session: SparkSession, trainer: Trainer, run: Run) -> Generator[float]:
    """Bring `run` to its end, and yield the epochs that each leg finished."""
    share = session.sparkContext.broadcast
    packed = io.BytesIO()
    torch.save(trainer, packed, pickle_module=cloudpickle)
    job = share(packed.getvalue())
    try:
        while not trainer.is_finished(run):
            epoch, state = run.epoch, share(save(run.state()))
            reached = _tried(session, trainer, partial(_leg, job, state, LEG_SECONDS))
            state.destroy()
            if isinstance(reached, IsoglossError):
                raise reached
            run.load(load(reached))
            yield run.epoch - epoch
    finally:
        job.destroy()


def _tried(
    session: SparkSession, trainer: Trainer, leg: Callable[[], Any], tries: int = _TRIES
) -> Any:
    """Spark does not run a failed barrier stage again if its result goes to the driver."""
    try:
        return Distributor(session, _team_size(session, trainer)).call(leg)
    except Py4JJavaError as error:
        if tries == 1 or "failed barrier ResultStage" not in str(error):
            raise
    return _tried(session, trainer, leg, tries - 1)


def _team_size(session: SparkSession, trainer: Trainer) -> int:
    """All must run at once, so there are no more than the cluster has room for now."""
    context: Any = session.sparkContext
    scala = context._jsc.sc()
    room = scala.maxNumConcurrentTasks(scala.resourceProfileManager().defaultResourceProfile())
    useful = (trainer.schedule.batch_size or 0) // _FEWEST_EXAMPLES
    return max(min(int(room), useful, limit(session, TRAINERS)), 1)


def _leg(job: Broadcast[bytes], state: Broadcast[bytes], seconds: float) -> bytes | IsoglossError:
    # These bytes are the driver's own, as is all that Spark runs here.
    trainer: Trainer = torch.load(io.BytesIO(job.value), best_device(), weights_only=False)
    run = trainer.start()
    run.load(load(state.value))
    with joined() as team, closing(trainer.steps(run, team)) as steps:
        deadline = time.monotonic() + seconds
        try:
            for _ in steps:
                if team.total(time.monotonic() > deadline):
                    break
        except IsoglossError as error:
            return error  # raised, it would be tried again
        return b"" if team.rank else save(run.state())

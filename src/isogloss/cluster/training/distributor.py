"""TorchDistributor, changed so that nothing listens beyond the executors' own addresses."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any

from pyspark import BarrierTaskContext, cloudpickle
from pyspark.ml.torch.distributor import TorchDistributor
from pyspark.sql import SparkSession
from torch import distributed
from torch.distributed import TCPStore  # type: ignore[attr-defined]

from isogloss.errors import IsoglossError
from isogloss.nn.team import Team


class Distributor(TorchDistributor):
    """The original's log server, and the store of the torchrun that it starts, listen on every
    interface. This one runs the function in Spark's own worker, and `joined` opens the store."""

    def __init__(self, session: SparkSession, processes: int) -> None:
        has_card = float(session.conf.get("spark.task.resource.gpu.amount", None) or 0) == 1
        super().__init__(processes, local_mode=False, use_gpu=has_card)
        self.driver_address, self.log_streaming_server_port = "", -1

    def call(self, function: Callable[[], Any]) -> Any:
        """Run the function in every process at once, and return the first one's result."""
        try:
            self._check_encryption()
        except RuntimeError:
            raise IsoglossError(
                "--spark: this cluster uses TLS, but a network's gradients would travel without "
                f"it. To allow that, set {self.ssl_conf}=true."
            ) from None
        task = self._get_spark_task_function(lambda *_: function(), function, None, None)

        def reusable(batches: Iterator[Any]) -> Iterator[Any]:
            # Spark ends a worker that leaves input unread, and the next would import torch anew.
            yield from task(list(batches))

        tasks = self.spark.range(self.num_tasks, numPartitions=self.num_tasks)
        rows = tasks.mapInArrow(reusable, "chunk binary", barrier=True).collect()
        return cloudpickle.loads(b"".join(row.chunk for row in rows))


@contextmanager
def joined() -> Iterator[Team]:
    """In a function that `Distributor` calls, join the other processes."""
    host, port = os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])
    team = Team(int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]))
    if ip_address(socket.gethostbyname(host)).is_loopback:
        os.environ["GLOO_SOCKET_IFNAME"] = socket.if_indextoname(1)
    listener = None if team.rank else socket.create_server((host, port)).detach()
    BarrierTaskContext.get().barrier()
    store = TCPStore(host, port, team.size, not team.rank, master_listen_fd=listener)
    distributed.init_process_group("gloo", store=store, rank=team.rank, world_size=team.size)
    try:
        yield team
        distributed.barrier()
    finally:
        distributed.destroy_process_group()

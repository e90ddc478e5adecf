"""The Spark session, and its faults as messages."""

import os
import re
import shutil
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import urlsplit

from isogloss.errors import IsoglossError, needing_extra

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    Spark: TypeAlias = str | SparkSession
else:
    Spark = str | Any  # so that typing.get_type_hints works without pyspark

_MASTER = re.compile(r"local(\[([1-9]\d*|\*)(,\d+)?\])?|local-cluster\[.+\]|yarn|(spark|k8s)://.+")
_LOOPBACK = "127.0.0.1"
# Spark runs a task on every core, so a task's own threads would only fight each other.
_THREADS = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_LOGS = "For Spark's own log, add --conf spark.log.level=WARN to PYSPARK_SUBMIT_ARGS."
_CONNECT_SECONDS = 8
_OWN_FAULT = re.compile(r"IsoglossError: (.+)")
_CAUSE = re.compile(r"^(?:Caused by)?:? *((?:\w+\.)*\w+(?:Error|Exception)\b.*)", re.MULTILINE)


def connect(spark: Spark, packages: Sequence[str] = ()) -> "SparkSession":
    """Return the user's own session, or the process's one session on that master.

    Spark reads further settings from spark-defaults.conf and PYSPARK_SUBMIT_ARGS.
    """
    with needing_extra("spark", "--spark"):
        # A cluster's own pyspark may come without the other two.
        import pandas  # noqa: F401
        import pyarrow  # noqa: F401
        from pyspark.sql import SparkSession
    if isinstance(spark, SparkSession):
        return _with_context(spark)
    if not (isinstance(spark, str) and _MASTER.fullmatch(spark)):
        raise IsoglossError(
            f"--spark {spark}: not a Spark master. Give 'local[*]', spark://HOST:PORT, yarn or "
            "k8s://URL, or in Python a SparkSession."
        )
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise IsoglossError("--spark: needs Java 17 or later. Install it, or set JAVA_HOME.")
    builder = SparkSession.Builder().master(spark).appName("isogloss")
    settings = {f"spark.executorEnv.{name}": "1" for name in _THREADS}
    settings["spark.ui.showConsoleProgress"] = "false"
    if packages:
        settings["spark.jars.packages"] = ",".join(packages)
    if spark.startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", _LOOPBACK)
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        # With a local master, every core's task shares the driver's heap.
        os.environ.setdefault("SPARK_DRIVER_MEMORY", f"{1 + (os.cpu_count() or 1) // 2}g")
        settings |= dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), _LOOPBACK)
    running = SparkSession.getActiveSession()
    if running and running.sparkContext.master != spark:
        raise IsoglossError(
            f"--spark {spark}: this process already has a session on "
            f"{running.sparkContext.master}. Give that session, or stop it first."
        )
    if running:
        return running
    if spark.startswith("spark://"):
        check_master(spark)
    with spark_faults(f"--spark {spark}: did not start", "Spark's lines above say why."):
        session = builder.config(map=dict(settings)).getOrCreate()
    if not session.sparkContext.getConf().contains("spark.log.level"):
        session.sparkContext.setLogLevel("OFF")
    return session


def check_master(master: str) -> None:
    """Spark itself would try for a minute, and print every attempt's trace."""
    for server in master.removeprefix("spark://").split(","):
        with suppress(OSError, ValueError):
            place = urlsplit(f"//{server}")
            if place.hostname and place.port:
                socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
                return
    raise IsoglossError(
        f"--spark {master}: no master answers there. Check that it is running, and write its "
        "address as spark://HOST:PORT."
    )


def _with_context(session: Any) -> "SparkSession":
    if type(session).__module__.startswith("pyspark.sql.connect"):
        raise IsoglossError(
            "spark: is a Spark Connect session, which cannot run this job. Give a classic one."
        )
    return session  # type: ignore[no-any-return]


@contextmanager
def spark_faults(failure: str = "Spark failed", advice: str = _LOGS) -> Iterator[None]:
    """Turn a failed job's hundreds of lines into the message that caused it."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        trace = str(error)
        if own := _OWN_FAULT.search(trace):
            raise IsoglossError(own[1]) from None
        if "No module named 'isogloss'" in trace:
            raise IsoglossError(
                "--spark: the executors' Python has no isogloss. Install it there, and name that "
                "Python in PYSPARK_PYTHON."
            ) from error
        cause = (_CAUSE.findall(trace) or [trace.strip()])[-1]
        cause = cause.partition("\n")[0].rstrip(".;")
        raise IsoglossError(f"{failure}: {cause:.400}. {advice}") from error

"""Spark: two executors in processes of their own, with the Kafka connector."""

import shlex
import sys

from cluster.servers.java import LIGHT_JVM, jars

MASTER = "local-cluster[2,1,1024]"


def spark_environment():
    """Return the variables under which a session, in this process or a command's, is light."""
    light = " ".join(LIGHT_JVM)
    arguments = [
        *("--jars", ",".join(jars("connector"))),
        *("--driver-java-options", light),
        *("--conf", f"spark.executor.extraJavaOptions={light}"),
        *("--conf", "spark.sql.shuffle.partitions=2"),
        *("--conf", "spark.ui.enabled=false"),
        "pyspark-shell",
    ]
    return {"PYSPARK_SUBMIT_ARGS": shlex.join(arguments), "PYSPARK_PYTHON": sys.executable}

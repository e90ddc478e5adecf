"""Keep Kafka and HDFS running between test runs: `make cluster`."""

import signal
import sys
import tempfile
from contextlib import suppress

from cluster.servers.hdfs import Hdfs
from cluster.servers.kafka import Kafka

signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with (
    suppress(KeyboardInterrupt),
    tempfile.TemporaryDirectory(prefix="isogloss-cluster-") as folder,
    Kafka(f"{folder}/kafka") as kafka,
    Hdfs(f"{folder}/hdfs") as hdfs,
):
    print(f"# Kafka is at {kafka.servers} and HDFS at {hdfs.root}. For tests to use them:")
    print(f"export ISOGLOSS_TEST_KAFKA={kafka.servers},{kafka.secure_servers},{kafka.certificate}")
    print(f"export ISOGLOSS_TEST_HDFS={hdfs.port},{hdfs.web_port}", flush=True)
    signal.pause()

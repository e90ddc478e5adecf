"""A Java program on loopback, run from the jars that `make jars` copies."""

import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

JARS = Path(__file__).parents[3] / ".jars"
HOST = "127.0.0.1"
# These JVMs live for minutes and share a few cores: starting fast matters more than peak speed.
LIGHT_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true"]
START_SECONDS = 180


def jars(name):
    found = sorted((JARS / name).glob("*.jar"))
    if not found:
        raise FileNotFoundError(f"{JARS / name} holds no jars. Run `make jars`.")
    return [str(jar) for jar in found]


def jdk_tool(name):
    if not (path := shutil.which(name)):
        raise FileNotFoundError(f"{name} is not on PATH. Install Java 17 or later.")
    return path


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class JavaProgram:
    def __init__(self, class_path, arguments, log, heap="384m"):
        java = [jdk_tool("java"), *LIGHT_JVM, f"-Xmx{heap}", "-cp", ":".join(class_path)]
        self.log = log
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                [*java, *map(str, arguments)], stdout=output, stderr=output, cwd=log.parent
            )

    def finish(self):
        if self.process.wait(START_SECONDS):
            raise self._failure("failed")

    def wait_until(self, ready):
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise self._failure("did not start")
            time.sleep(0.2)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _failure(self, what):
        return RuntimeError(f"{self.log.stem} {what}:\n{self.log.read_text()[-4000:]}")


class Server:
    """Runs inside a `with` block. Its data and ports outlast `stop`, which is a crash."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.programs = []

    def start(self):
        raise NotImplementedError

    def stop(self):
        while self.programs:
            self.programs.pop().kill()

    def restart(self):
        self.stop()
        self.start()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

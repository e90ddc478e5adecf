"""A new virtual environment, as a stranger would have it."""

import os
import subprocess
from pathlib import Path


class Environment:
    def __init__(self, python: str, folder: Path) -> None:
        self.folder = folder
        uv("venv", "--no-project", "--python", python, folder)

    def install(self, *arguments: str | Path) -> None:
        uv("pip", "install", "--python", self.folder / "bin" / "python", *arguments)

    def run(self, program: str, *arguments: str, java: bool = False) -> tuple[int, str]:
        """Return the status and all that was printed. Without `java`, no other program is found."""
        hidden = ("PYTHONPATH", "VIRTUAL_ENV", *(() if java else ("JAVA_HOME", "PATH")))
        variables = {name: value for name, value in os.environ.items() if name not in hidden}
        programs = self.folder / "bin"
        variables["PATH"] = os.pathsep.join(filter(None, [str(programs), variables.get("PATH")]))
        done = subprocess.run(
            [programs / program, *arguments],
            cwd=self.folder,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout

    def isogloss(self, command: str, *, java: bool = False) -> str:
        status, said = self.run("isogloss", *command.split(), java=java)
        require(status == 0, f"isogloss {command} failed:\n{said}")
        return said

    def python(self, code: str) -> str:
        status, said = self.run("python", "-c", code)
        require(status == 0, said)
        return said.strip()


def uv(*arguments: str | Path) -> None:
    subprocess.run(["uv", "--quiet", *arguments], check=True)


def require(holds: object, fault: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {fault}")

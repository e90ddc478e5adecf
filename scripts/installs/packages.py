"""Build the wheel and the source archive, and check what they hold."""

import subprocess
import tarfile
import zipfile
from email import message_from_bytes
from pathlib import Path

from installs.environment import require, uv

_INDEX_LIMIT_BYTES = 100_000_000


def build(clone: Path, folder: Path) -> Path:
    """Return the wheel, which is built from the source archive."""
    uv("build", "--out-dir", folder, clone)
    [wheel], [source] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    listed = subprocess.check_output(["git", "-C", clone, "ls-files"], text=True).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        [about] = (archive.read(name) for name in names if name.endswith(".dist-info/METADATA"))
    expected = {name.removeprefix("src/") for name in listed if name.startswith("src/")}
    found = {name for name in names if ".dist-info/" not in name}
    require(found == expected, f"the wheel and src/ differ in {sorted(found ^ expected)}")
    require(any(name.endswith("licenses/LICENSE") for name in names), "the wheel has no licence")
    metadata = message_from_bytes(about)
    for field in ("Summary", "Requires-Python", "License-Expression", "Classifier"):
        require(metadata[field], f"the metadata has no {field}")
    with tarfile.open(source) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()} - {"PKG-INFO"}
    require(packed <= set(listed), f"the source archive also has {sorted(packed - set(listed))}")
    for package in (wheel, source):
        require(package.stat().st_size < _INDEX_LIMIT_BYTES, f"{package.name} is too large")
    return wheel

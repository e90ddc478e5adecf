import pytest
from read.made_up import read_source


@pytest.fixture
def save(tmp_path):
    """Write a file. Its name says nothing about its format unless a test gives one."""

    def write(content, name="input"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Read one file for each content given."""

    def read_contents(*contents, **options):
        paths = [save(content, f"input{number}") for number, content in enumerate(contents)]
        return read_source(paths, **options)

    return read_contents

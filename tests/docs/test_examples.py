"""The manual's examples run, page by page, and print what it shows."""

import shutil
from itertools import filterfalse

import pytest
from manual import PAGES
from manual_examples import needs_cluster, run, steps, write_files

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
WITH_EXAMPLES = [page for page in PAGES if not all(map(needs_cluster, steps(page)))]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("files"))
    return folder


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_page_runs(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    run(filterfalse(needs_cluster, steps(page)), monkeypatch, capsys)

"""The manual's examples for a cluster run, with the test servers in place of its own."""

import re

import pytest
from cluster.servers.spark import MASTER
from manual import PAGES
from manual_examples import run, steps, write_files

pytestmark = [pytest.mark.cluster, pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")]
WITH_EXAMPLES = [page for page in PAGES if any(steps(page, on_cluster=True))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_page_runs(page, spark, hdfs, kafka, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path)
    root, topic = hdfs.new_folder(), kafka.address(kafka.new_topic())
    for name in ("posts/2020-03", "posts/today"):
        hdfs.write(f"{root}/{name}/1.jsonl", (tmp_path / "posts.jsonl").read_bytes())
    hdfs.write(f"{root}/labelled.csv", (tmp_path / "labelled.csv").read_bytes())

    def rewrite(code):
        code = re.sub(r"""(spark[ =]["']?)[^\s"']+""", rf"\g<1>{MASTER}", code)
        code = re.sub(r"\b(?!kafka)\w+://[^/\s]*", root, code)
        return re.sub(r"kafka://[^/\s]*/[\w.-]+", topic, code)

    run(steps(page, on_cluster=True, rewrite=rewrite), monkeypatch, capsys)

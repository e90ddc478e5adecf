"""The manual's examples for a cluster run, with the test servers in place of its own."""

import re
from pathlib import Path

import pytest
from cluster.servers.spark import MASTER
from manual import PAGES
from manual_examples import needs_cluster, run, steps, write_files

import isogloss

pytestmark = [pytest.mark.cluster, pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")]
WITH_EXAMPLES = [page for page in PAGES if any(map(needs_cluster, steps(page)))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_page_runs(page, spark, hdfs, kafka, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path)
    root, topic = hdfs.new_folder(), kafka.address(kafka.new_topic())
    isogloss.collect("posts.jsonl", output=topic)
    for model in (Path(__file__).parents[1] / "fixtures/format_1/locate-fused").iterdir():
        hdfs.write(f"{root}/locator/{model.name}", model.read_bytes())
    for name in ("posts/2020-03", "posts/today"):
        hdfs.write(f"{root}/{name}/1.jsonl", (tmp_path / "posts.jsonl").read_bytes())
    hdfs.write(f"{root}/labelled.csv", (tmp_path / "labelled.csv").read_bytes())

    def rewrite(code):
        code = code.replace("isogloss stream ", "isogloss stream --finish ")
        code = re.sub(r"""(spark[ =]["']?)[^\s"']+""", rf"\g<1>{MASTER}", code)
        code = re.sub(r"\b(?!kafka)\w+://[^/\s]*", root, code)
        return re.sub(r"kafka://[^/\s]*/[\w.-]+", topic, code)

    run(steps(page, rewrite), monkeypatch, capsys)

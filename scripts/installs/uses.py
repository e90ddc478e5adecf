"""What must work in an environment, with and without each extra."""

import csv
import json
import socket

from installs.environment import Environment, require

# A command that needs each extra.
NEEDING = {
    "neural": "train sentiment posts.csv -o model --label-column true_mood --method inn "
    "--setting epochs=1 --setting hidden=8",
    "spacy": "locate posts.csv -o spacy.csv --recogniser spacy",
    "spark": "sentiment posts.csv -o spark.csv --spark local[1]",
    "kafka": "collect posts.csv -o kafka://127.0.0.1:{port}/posts",
}
_POSTS = """
from isogloss.synthetic import generate
posts = generate(600)
posts.write_csv("posts.csv")
posts.write_ndjson("posts.jsonl")
print(posts.height)
"""
_HEAVY = """
from importlib.util import find_spec
print(*filter(find_spec, ["torch", "sklearn", "pyspark", "pandas", "pyarrow"]))
"""
# librdkafka's own broker, on loopback, since a real one needs Java.
_KAFKA = """
import isogloss
from confluent_kafka import Producer
host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
[broker] = host.list_topics("posts", timeout=30).brokers.values()
counts = isogloss.collect("posts.csv", output=f"kafka://{broker.host}:{broker.port}/posts", limit=5)
print(counts["posts"])
"""


def check_core(environment: Environment) -> None:
    require(not environment.python(_HEAVY), "the core installs a heavy library")
    posts = int(environment.python(_POSTS))
    environment.isogloss("--help")
    environment.isogloss("analyze posts.jsonl -o out")
    results = environment.folder / "out"
    require(json.loads((results / "run.json").read_bytes())["posts"] == posts, "posts were lost")
    regions = {row["region"] for row in _rows(environment, "out/estimates.csv") if row["authors"]}
    require({"US-CA", "US-TX", "US-NY"} <= regions, f"only {regions} were found")
    require("<script" in (results / "report.html").read_text("utf-8"), "the report has no charts")
    environment.isogloss("evaluate sentiment posts.csv -o scores --label-column true_mood")
    require((environment.folder / "scores/confusion.svg").exists(), "no figure was drawn")
    for extra, command in NEEDING.items():
        with socket.create_server(("127.0.0.1", 0)) as ours:
            words = command.format(port=ours.getsockname()[1]).split()
            status, said = environment.run("isogloss", *words)
        is_clear = f'pip install ".[{extra}]"' in said and "Traceback" not in said
        require(status == 1 and is_clear, f"without {extra}, isogloss {command} said:\n{said}")


def check_extra(environment: Environment, extra: str) -> str:
    """Return a remark, if a part could not be checked."""
    if extra == "kafka":
        require(environment.python(_KAFKA).endswith("5"), "the posts did not reach the topic")
        return ""
    if extra == "spacy" and environment.run("python", "-c", "import en_core_web_sm")[0]:
        said = environment.run("isogloss", *NEEDING[extra].split())[1]
        require("python -m spacy download" in said, f"without a spaCy model, it said:\n{said}")
        return "up to the model's download; give --spacy-model to go on"
    environment.isogloss(NEEDING[extra], java=extra == "spark")
    if extra == "neural":
        environment.isogloss("sentiment posts.csv -o neural.csv --model model")
        environment.isogloss("topics posts.csv -o lda --method lda --setting iterations=5")
        environment.python("import gensim, sentence_transformers, sklearn")
    require(len(_rows(environment, f"{extra}.csv")) >= 600, f"{extra}.csv lacks rows")
    return ""


def _rows(environment: Environment, name: str) -> list[dict[str, str]]:
    with (environment.folder / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))

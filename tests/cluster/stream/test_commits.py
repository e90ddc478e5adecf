from contextlib import suppress
from itertools import count

import polars as pl
import pytest
from cluster.stream.streaming import ListedStream, estimates, post, rows, week_of_posts

import isogloss
from isogloss import IsoglossError
from isogloss.cluster.stream.journal import Journal
from isogloss.cluster.stream.shelf import LocalShelf


class Killed(BaseException):
    pass


class DyingShelf(LocalShelf):
    """Dies at its nth change, and leaves half of a file that it was writing."""

    def __init__(self, folder, changes):
        super().__init__(folder)
        self.left = changes

    def _change(self):
        self.left -= 1
        if self.left < 0:
            raise Killed

    def write(self, name, content):
        super().write(name, content[: len(content) // 2])
        self._change()
        super().write(name, content)

    def move(self, source, target):
        self._change()
        super().move(source, target)

    def remove(self, name):
        self._change()
        super().remove(name)


def commit_numbers(shelf, batches):
    """Commit each number that is still to come as a batch of three files."""
    journal = Journal(shelf, {})
    journal.recover()
    for number in range(journal.position.offsets.get(0, 0), batches):
        draft = journal.draft()
        for folder in ("posts", "dead", "state/tallies/period=x"):
            draft.add(folder, pl.DataFrame({"n": [number]}))
        draft.position.offsets = {0: number + 1}
        journal.commit(draft)


def test_whenever_a_run_is_killed_each_batch_is_written_once(tmp_path):
    for changes in count():
        folder, shelf = tmp_path / str(changes), DyingShelf(tmp_path / str(changes), changes)
        with suppress(Killed):
            commit_numbers(shelf, 2)
        if any(folder.glob("posts/*")):
            assert rows(folder)["n"].is_unique().all()
        # The recovery is killed too.
        with suppress(Killed):
            commit_numbers(DyingShelf(folder, 1), 2)
        commit_numbers(LocalShelf(folder), 3)
        for name in ("posts", "dead", "state/tallies/period=x"):
            assert rows(folder, name)["n"].to_list() == [0, 1, 2]
        assert not any((folder / "state/drafts").iterdir())
        if shelf.left >= 0:
            break
    assert changes > 15


@pytest.mark.parametrize("changes", [3, 9, 14, 20, 26, 31])
def test_a_run_that_is_killed_while_a_period_closes_publishes_it_all_the_same(tmp_path, changes):
    values = [*week_of_posts(0), b"junk", *week_of_posts(1)]
    with pytest.raises(Killed):
        ListedStream(tmp_path, DyingShelf(tmp_path, changes)).feed(values)
    stream = ListedStream(tmp_path)
    if not stream.offset:
        stream.feed(values)
    assert (rows(tmp_path).height, rows(tmp_path, "dead").height) == (120, 1)
    overall = estimates(tmp_path).filter(region="all")
    assert overall.select("period", "posts").rows() == [("2020-W10", 60)]


def test_a_draft_whose_transaction_failed_is_dropped(tmp_path):
    commit_numbers(LocalShelf(tmp_path), 1)
    journal = Journal(LocalShelf(tmp_path), {})
    draft = journal.draft()
    draft.add("posts", pl.DataFrame({"n": [1]}))
    journal.seal(draft)
    journal.recover(lambda position: False)
    assert (rows(tmp_path).height, journal.position.number) == (1, 1)


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with LocalShelf(tmp_path).held(), pytest.raises(IsoglossError, match="another run is writing"):
        LocalShelf(tmp_path).held().__enter__()
    with LocalShelf(tmp_path).held():
        pass


@pytest.mark.parametrize(
    ("changed", "option"),
    [
        ({"period": "day"}, "--period"),
        ({"files": {"topic_keywords": {"flu": "flu"}}}, "--topic-keywords"),
        ({"reading": {"timezone": "Asia/Tokyo"}}, "--timezone"),
        ({"reading": {"keyword": "flu"}}, "--keyword"),
        ({"min_confidence": 0.5}, "--min-confidence"),
    ],
)
def test_a_restart_with_other_rules_is_refused(tmp_path, changed, option):
    ListedStream(tmp_path).feed([b"junk"])
    with pytest.raises(IsoglossError, match=f"started with another {option},"):
        ListedStream(tmp_path, **changed)
    assert ListedStream(tmp_path, reading={"timezone": "UTC", "reposts": True}).offset == 1


def test_a_folder_with_other_results_or_a_damaged_state_is_refused(tmp_path):
    ListedStream(tmp_path).feed([post(1)])
    (position,) = (tmp_path / "state/positions").iterdir()
    position.write_text("{")
    with pytest.raises(IsoglossError, match="cannot be read"):
        ListedStream(tmp_path)
    position.unlink()
    with pytest.raises(IsoglossError, match="has posts/, but no stream's state"):
        ListedStream(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input": "posts.jsonl"}, "not a Kafka topic"),
        ({"output": "kafka://127.0.0.1:1/out"}, "name that with --to-topic"),
        ({"output": "out.csv"}, "Give a folder"),
        ({"output": "hdfs://127.0.0.1:1/out"}, "Add --spark"),
        ({"to_topic": "posts"}, "is the input"),
        ({"to_topic": "kafka://127.0.0.1:2/out"}, "other brokers"),
        ({"min_posts": 3}, "--min-posts: does not apply"),
        ({"interval": 0}, "--interval 0: out of range"),
        ({"lateness": float("nan")}, "--lateness nan: out of range"),
        ({"period": "year"}, "--period year: not known"),
        ({"model": "nowhere"}, "no model.json"),
    ],
)
def test_bad_options_are_refused_before_any_broker_is_asked(tmp_path, options, message):
    given = {"input": "kafka://127.0.0.1:1/posts", "output": tmp_path / "out"} | options
    with pytest.raises(IsoglossError, match=message):
        isogloss.stream(**given)
    assert not (tmp_path / "out").exists()

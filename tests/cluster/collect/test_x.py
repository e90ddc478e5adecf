import json
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest
from cluster.servers.services import HOLD, tweet, x_stream

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.collect import service
from isogloss.cluster.collect.service import DroppedError
from isogloss.cluster.collect.x_api import Api
from isogloss.cluster.collect.x_rules import rule_values

TOKEN = "made-up%2Ftoken"


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("X_BEARER_TOKEN", f"{TOKEN}\n")


def collect(server, folder, **options):
    options = {"keyword": "flu", "duration": 60} | options
    return isogloss.collect("x", output=folder, url=server.url, **options)


def test_posts_arrive_with_what_the_locator_needs(tmp_path):
    with x_stream(TOKEN, [tweet(1), b"", b'{"data": {"id', tweet(2), tweet(3), HOLD]) as server:
        counts = collect(server, tmp_path, limit=2)
    assert (counts["posts"], counts["unreadable"]) == (2, 1)
    posts = isogloss.convert(tmp_path).select("id", "handle", "profile_location", "place")
    assert posts.rows() == [(n, "ann", "Texas", "Austin, TX") for n in "12"]
    assert "geo.place_id" in server.queries[0]["expansions"][0]
    assert "location" in server.queries[0]["user.fields"][0]


def test_the_users_own_rules_stay_and_their_posts_are_left_out(tmp_path):
    own, stale = {"id": "1", "value": "cats"}, {"id": "2", "value": "cold", "tag": "isogloss"}
    with x_stream(TOKEN, [tweet(1, "1"), tweet(2, "3"), HOLD], rules=[own, stale]) as server:
        collect(server, tmp_path, keyword="flu,sore throat", limit=1)
    assert server.rules == [own, {"id": "3", "value": 'flu OR "sore throat"', "tag": "isogloss"}]
    assert isogloss.convert(tmp_path)["id"].to_list() == ["2"]


def test_without_keywords_the_users_rules_are_followed(tmp_path):
    with x_stream(TOKEN, [tweet(1), HOLD], rules=[{"id": "1", "value": "cats"}]) as server:
        assert collect(server, tmp_path, keyword=None, limit=1)["posts"] == 1
    with x_stream(TOKEN) as server, pytest.raises(IsoglossError, match="no rules"):
        collect(server, tmp_path, keyword=None)


def test_many_keywords_are_cut_into_rules_that_fit():
    assert list(map(len, rule_values([f"w{n:05}" for n in range(60)]))) == [506, 86]
    assert rule_values(["or", "lang:en", "#flu"]) == ['"or" OR "lang:en" OR #flu']
    with pytest.raises(IsoglossError, match="whole words"):
        rule_values(["vaccin*"])


def test_pauses_follow_the_kind_of_error():
    pauses = {s: [DroppedError("", s).pause(n) for n in (0, 1, 2, 99)] for s in (None, 503, 429)}
    assert pauses == {None: [0, 0.25, 0.5, 16], 503: [5, 10, 20, 320], 429: [60, 120, 240, 960]}


def test_it_comes_back_after_silence_and_errors_and_asks_for_what_it_missed(tmp_path, monkeypatch):
    pauses = []
    monkeypatch.setattr(service, "SILENCE_SECONDS", 1.0)
    monkeypatch.setattr(DroppedError, "pause", lambda e, n: pauses.append((e.status, n)) or 0)
    then = (datetime.now(UTC) - timedelta(seconds=70)).isoformat()
    first, second = (tweet(number, created_at=then) for number in (1, 2))
    scripts = [first, HOLD], 503, 502, 429, [first, second, HOLD]
    with x_stream(TOKEN, *scripts) as server, pytest.warns(IsoglossWarning, match="again"):
        counts = collect(server, tmp_path, limit=2, backfill=True)
    assert pauses[:4] == [(None, 0), (503, 0), (502, 1), (429, 0)]
    assert [q.get("backfill_minutes") for q in server.queries[:5]] == [None, *[["2"]] * 4]
    assert (counts["posts"], counts["copies"]) == (2, 1)


def test_a_wrong_token_is_reported_and_not_shown(tmp_path):
    with x_stream("another") as server, pytest.raises(IsoglossError, match="401") as raised:
        collect(server, tmp_path)
    assert TOKEN not in str(raised.value)


def test_the_token_follows_no_redirect(tmp_path):
    with x_stream(TOKEN, 302) as server, pytest.raises(IsoglossError, match="HTTP 302"):
        collect(server, tmp_path)


def test_the_token_is_needed_and_never_sent_in_the_clear(monkeypatch):
    # Making the client opens no connection.
    with pytest.raises(IsoglossError, match="unencrypted"):
        Api("http://x.invalid")
    monkeypatch.delenv("X_BEARER_TOKEN")
    with pytest.raises(IsoglossError, match="X_BEARER_TOKEN: is not set"):
        Api("https://x.invalid")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_loses_nothing(tmp_path, number):
    with x_stream(TOKEN, [*map(tweet, range(300)), HOLD]) as server:
        arguments = ["collect", "x", "--url", server.url, "--keyword", "flu", "-o", tmp_path]
        command = [sys.executable, "-m", "isogloss", *arguments, "--duration", "120"]
        # A shell starts its background jobs deaf to SIGINT.
        hearing = lambda: signal.signal(number, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hearing) as process:
            assert server.held.wait(100)
            time.sleep(0.2)  # for the last bytes to cross the socket
            assert not list(tmp_path.glob("*.jsonl"))
            process.send_signal(number)
            assert b"Wrote 300 posts" in process.communicate(timeout=20)[1]
    assert process.returncode == 0
    (file,) = tmp_path.glob("*.jsonl")
    assert list(map(json.loads, file.read_text().splitlines())) == list(map(tweet, range(300)))

import json

import pytest
from cluster.servers.java import HOST, free_ports
from cluster.servers.services import HOLD, START, jetstream, skeet

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.collect.files import Files

SECOND = 10**6


def collect(server, output, **options):
    return isogloss.collect("bluesky", output=output, url=server.url, duration=60, **options)


def test_keywords_filter_posts_and_deletions_still_apply(tmp_path):
    deletion = skeet(1, None, operation="delete") | {"time_us": START + 4 * SECOND}
    identity = {"did": "did:plc:a", "time_us": START, "kind": "identity"}
    events = [identity, skeet(1, "Flu!"), skeet(2, "fluent"), skeet(3, "\ud83d"), deletion]
    with jetstream([*events, b"[]", skeet(5, "vaccinated"), HOLD]) as server:
        counts = collect(server, tmp_path, keyword="flu,vaccin*", limit=2)
    assert (counts["posts"], counts["deletions"], counts["unreadable"]) == (2, 1, 1)
    assert server.queries == [{"wantedCollections": ["app.bsky.feed.post"]}]
    with pytest.warns(IsoglossWarning):
        assert isogloss.convert(tmp_path)["text"].to_list() == ["vaccinated"]


def test_it_resumes_after_a_drop_and_after_a_restart(tmp_path):
    one, two, three, late = (skeet(number, f"post {number}") for number in (1, 2, 3, 900))
    with jetstream([one, two], [two, three, late, HOLD], [late, HOLD]) as server:
        with pytest.warns(IsoglossWarning, match="Connecting again"):
            assert collect(server, tmp_path, limit=3)["copies"] == 1
        with pytest.warns(IsoglossWarning, match="may be missing"):
            collect(server, tmp_path, limit=1)
    # Three seconds before the last event that was received, then before the last delivered.
    assert [q.get("cursor") for q in server.queries] == [None, [f"{START - SECOND}"], [f"{START}"]]
    assert isogloss.convert(tmp_path)["text"].to_list() == [f"post {n}" for n in (1, 2, 3, 900)]


def test_the_cursor_waits_for_delivery(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(Files, "_append", full)
    with jetstream([skeet(1, "a"), HOLD]) as server, pytest.raises(OSError, match="No space"):
        collect(server, tmp_path)
    assert json.loads((tmp_path / ".bluesky-cursor.json").read_text()) == {"bluesky": None}


def test_a_file_that_is_no_cursor_is_left_alone(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with jetstream() as server, pytest.raises(IsoglossError, match="not a cursor"):
        collect(server, tmp_path, cursor=notes)
    assert notes.read_text() == "mine"


def test_a_wrong_address_is_reported(tmp_path):
    with jetstream(404) as server, pytest.raises(IsoglossError, match="HTTP 404"):
        collect(server, tmp_path)
    with pytest.raises(IsoglossError, match="cannot be reached"):
        isogloss.collect("bluesky", output=tmp_path, url=f"ws://{HOST}:{free_ports(1)[0]}")


@pytest.mark.parametrize(
    "option",
    [{"rate": 5}, {"backfill": True}, {"lang": "en"}, {"kafka_setting": "a=b"}, {"limit": 0}],
)
def test_an_option_that_does_not_apply_is_refused(tmp_path, option):
    name = next(iter(option)).replace("_", "-")
    with jetstream() as server, pytest.raises(IsoglossError, match=f"--{name}"):
        collect(server, tmp_path, **option)

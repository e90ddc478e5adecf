"""A run from start to end: recovery, the engine's batches, and a clean stop."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from isogloss.cluster.kafka import Topic
from isogloss.cluster.stream.forwarding import Forwarder, group_name
from isogloss.cluster.stream.journal import REPORT, Journal
from isogloss.cluster.stream.period import BUILT_IN
from isogloss.cluster.stream.rules import Rules
from isogloss.cluster.stream.run import Engine, Pace, Run
from isogloss.cluster.stream.shelf import Shelf
from isogloss.cluster.stream.source import NO_BROKER, OffsetsGone, Source, Unreachable
from isogloss.errors import IsoglossError, warn
from isogloss.read.ledger import OUTCOMES

Starter = Callable[[Run, Forwarder | None], Engine]


def drive(
    source: Source, target: Topic | None, shelf: Shelf, rules: Rules, pace: Pace, start: Starter
) -> dict[str, Any]:
    identity = rules.identity() | {"topic": source.identity()}
    with shelf.held():
        journal = Journal(shelf, identity | ({"to_topic": target.name} if target else {}))
        if pace.from_end and journal.position.number and not journal.position.from_end:
            raise IsoglossError(
                f"--from-end: {shelf} holds a stream that goes on where it stopped. Leave it out, "
                "or give a new folder with -o."
            )
        if target:
            target.partitions(create=True)
        if not rules.plan.locating.saved:
            warn(BUILT_IN)
        group = group_name(source.topic, journal.position)
        forwarder = Forwarder(source.topic, target, group) if target else None
        try:
            journal.recover(forwarder.has_sent if forwarder else lambda _: True)
            run = Run(journal, source, rules, pace)
            _follow(run, start(run, forwarder))
        except KeyboardInterrupt:
            if not forwarder:
                journal.recover()
        finally:
            if forwarder:
                forwarder.abandon()
        return _summary(journal)


def _follow(run: Run, engine: Engine) -> None:
    run.resume()
    run.upkeep(engine)
    while not run.is_done:
        with suppress(OffsetsGone, Unreachable):
            engine.follow()
        while not (run.is_done or _has_resumed(run)):
            time.sleep(1)
    if run.pace.finish:
        run.finish(engine)


def _has_resumed(run: Run) -> bool:
    try:
        run.resume()
    except Unreachable:
        warn(NO_BROKER.format(run.source.topic))
        return False
    return True


def _summary(journal: Journal) -> dict[str, Any]:
    totals, records = journal.position.totals, journal.position.totals.get("records", {})
    return {
        "posts": totals.get("posts", 0),
        "late": totals.get("late", 0),
        **{outcome: sum(records.get(outcome, {}).values()) for outcome in OUTCOMES},
        "unpublished": sum(journal.position.open.values()),
        "has_report": bool(journal.shelf.names(REPORT)),
    }

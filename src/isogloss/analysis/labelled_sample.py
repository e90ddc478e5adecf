"""`--correct-with`: posts that the user has labelled, on which the models' errors are measured."""

from os import PathLike

import polars as pl

from isogloss.classify.spellings import folded
from isogloss.compare.sheet import STRATUM
from isogloss.compare.text.labels import LabelReader
from isogloss.errors import IsoglossError
from isogloss.estimate.measures import Measuring
from isogloss.estimate.user_sample import LEAST_EXAMPLES, MoodErrors, TopicErrors
from isogloss.read import Source, parse_number, read_posts, read_table
from isogloss.read.values.points import parse_count
from isogloss.tasks.sentiment import TASK, SentimentScorer
from isogloss.tasks.topics.topics import Topics
from isogloss.text.tokens import tokenize

MAX_POSTS = 100_000
_NO_TOPIC = ("none", "other", "-1")


class LabelledSample:
    def __init__(self, source: Source, scorer: SentimentScorer) -> None:
        self._name = f"--correct-with {source if isinstance(source, str | PathLike) else 'frame'}"
        table = self._read(source)
        self.topics = self._labelled(table, table["topic"]).select("text", "weight", "true")
        moods = self._labelled(table, LabelReader(TASK).read(table["sentiment"]))
        if not (moods.height or self.topics.height):
            raise IsoglossError(
                f"{self._name}: no post has a label. Write them under sentiment or topic."
            )
        scores = scorer.score(tokenize(moods["text"]), moods["lang"])
        scored = scores.hstack(moods.select("true", "weight")).drop_nulls()
        self.moods = scored.height
        self._mood_errors = self._measure_moods(scored) if moods.height else None

    def _read(self, source: Source) -> pl.DataFrame:
        """Return the user's columns, among them `text`, `lang`, `sentiment` and `topic`."""
        table = read_table(source)
        if table.height > MAX_POSTS:
            raise IsoglossError(
                f"{self._name}: has over {MAX_POSTS:,} rows. Give a sample of them."
            )
        if "text" not in table.columns:
            raise IsoglossError(
                f"{self._name}: has the columns {', '.join(table.columns)}. It needs text, with "
                "sentiment or topic."
            )
        nothing = pl.repeat(None, table.height, dtype=pl.String, eager=True)
        mood = next(
            (table[name] for name in ("sentiment", "label") if name in table.columns), nothing
        )
        table = table.with_columns(sentiment=mood, topic=table.get_column("topic", default=nothing))
        table = table.drop_nulls("text")
        # The posts are read as a collection is, so that their text and language come out the same.
        with read_posts(table.select("^(text|lang)$"), every_row=True) as collection:
            return table.with_columns(collection.posts.table.select("text", "lang").collect())

    def _labelled(self, table: pl.DataFrame, labels: pl.Series) -> pl.DataFrame:
        """Return the rows that have a label, with it as `true`, and their `weight`."""
        rows = table.with_columns(true=labels).drop_nulls("true")
        return rows.with_columns(weight=self._weights(rows))

    def _weights(self, table: pl.DataFrame) -> pl.Series | float:
        """A review sheet draws as many posts for each of the model's answers, however rare."""
        if STRATUM in table.columns:
            if "answer" not in table.columns:
                raise IsoglossError(f"{self._name}: has lost its column answer. Put it back.")
            checked = table.select(pl.len().over("answer")).to_series()
            weights = parse_count(table[STRATUM]).alias(STRATUM) / checked
        elif "weight" in table.columns:
            weights = parse_number(table["weight"])
        else:
            return 1.0
        if not (weights.is_finite() & (weights > 0)).all(ignore_nulls=False):
            raise IsoglossError(f"{self._name}: each {weights.name} must be a number above 0.")
        return weights

    def _measure_moods(self, scored: pl.DataFrame) -> MoodErrors:
        for name in TASK.classes:
            count = (scored["true"] == name).sum()
            if count < LEAST_EXAMPLES and (count or name != "neutral"):
                raise IsoglossError(
                    f"{self._name}: has {count} {name} posts in a language that the model knows, "
                    f"and needs {LEAST_EXAMPLES}. Label more; a few hundred in all do well."
                )
        if errors := MoodErrors.measure(scored):
            return errors
        raise IsoglossError(
            f"{self._name}: the model can hardly tell these labels apart, so no correction would "
            "be sound. Check them, or train a model on them and give it as --sentiment-model."
        )

    def measuring(self, topics: Topics | None, shrink: bool) -> Measuring:
        if not self.topics.height:
            return Measuring(shrink, self._mood_errors)
        names = topics.words()["name"].to_list() if topics else []
        numbers = {folded(name): number for number, name in enumerate(names)}
        numbers |= {str(number): number for number in range(len(names))}
        numbers = dict.fromkeys(_NO_TOPIC, -1) | numbers
        written = self.topics["true"].unique(maintain_order=True)
        strange = next((label for label in written if folded(label) not in numbers), None)
        if strange or not topics:
            raise IsoglossError(
                f"{self._name}: {strange or written[0]:.40} is not one of the {len(names)} topics. "
                "Give a topic's number or name, or none, and fix the topics with --topic-model "
                "or --topic-keywords."
            )
        true = self.topics["true"].replace_strict(
            {label: numbers[folded(label)] for label in written}
        )
        posts = self.topics.with_columns(topics.assign(tokenize(self.topics["text"])), true)
        return Measuring(shrink, self._mood_errors, TopicErrors.measure(posts, len(names)))

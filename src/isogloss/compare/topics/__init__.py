"""Compare topic methods on posts that they were not fitted on, and recommend a number of topics."""

from collections.abc import Sequence

import polars as pl

from isogloss.compare.evaluation import SAVED, Evaluation, Tables
from isogloss.compare.settings import refuse_unused
from isogloss.compare.splits import Split
from isogloss.compare.topics.sweep import checked_steps, recommended
from isogloss.compare.topics.trial import Trial
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, default_settings, load_method, method_names, setting_pairs
from isogloss.output import StrPath
from isogloss.posts import Posts
from isogloss.progress import track
from isogloss.tasks.topics import TopicFinding
from isogloss.tasks.topics.methods import DEFAULT_METHOD, METHODS
from isogloss.tasks.topics.methods.base import TopicMethod

_EMBEDDER = {"embeddings": "isogloss.nn.sentence_embeddings:SentenceEmbedder"}


class TopicComparison:
    """The user's choices, checked before any long work."""

    def __init__(
        self,
        *,
        method: str | Sequence[str] | None = None,
        setting: Settings = None,
        model: StrPath | None = None,
        preset: str | None = None,
        topics: int | None = None,
        sweep: Settings = None,
        label_column: str | None = None,
        seed: int = 0,
    ) -> None:
        names = method_names(method) or ([] if model else [DEFAULT_METHOD])
        given, self.entrants = dict(setting_pairs(setting)), {}
        known = {}
        for name in names:
            kind = load_method(name, METHODS)
            own = known[name] = default_settings(kind, TopicMethod)
            self.entrants[name] = TopicFinding(
                topics=topics,
                method=name,
                setting={key: value for key, value in given.items() if key in own},
                preset=preset,
                label_column=label_column if kind.READS_LABELS else None,
                seed=seed,
            )
        refuse_unused("--setting", given.keys() - {"embeddings"}, known)
        if model:
            unused = {} if names else {"topics": topics, "preset": preset}
            self.entrants[SAVED] = TopicFinding(model=model, **unused)  # type: ignore[arg-type]
        if sweep and not names:
            raise IsoglossError("--sweep: a saved model is not fitted again. Add a --method.")
        # The default method is quick enough to sweep unasked.
        self.swept = names if sweep else [n for n in names if n == DEFAULT_METHOD and not topics]
        self.steps, self.label_column = checked_steps(sweep), label_column
        self.embedder = None
        if "embeddings" in given or any("embeddings" in e.defaults for e in self.entrants.values()):
            kind = load_method("embeddings", _EMBEDDER, "--setting")
            self.embedder = kind(given.get("embeddings", ""), cache=False)
            self.embedder.load()

    def run(self, posts: Posts, split: Split, timezone: str = "UTC") -> Evaluation:
        trial, tables = Trial(posts, split, timezone, self.label_column, self.embedder), Tables()
        for name, finding in track(self.entrants.items(), "Comparing methods", len(self.entrants)):
            metrics, words = trial.score(finding)
            tables.add(name, metrics=metrics, topic_words=words)
            if name in self.swept:
                sweep = pl.concat(
                    trial.score(finding.with_topics(count))[0].select(
                        pl.lit(count).alias("topics"), pl.all()
                    )
                    for count in track(self.steps, "Sweeping the number of topics", len(self.steps))
                )
                best = recommended(sweep)
                row = pl.DataFrame(
                    [("recommended_topics", best, None, None)], metrics.schema, orient="row"
                )
                marked = sweep.with_columns(recommended=pl.col("topics") == best)
                tables.add(name, metrics=row, topic_sweep=marked)
        return tables.evaluation()

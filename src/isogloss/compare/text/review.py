"""A sample of a model's answers for a person to check, and its figures once they have.

Each answer gets as many posts, so that rare ones are checked too; scoring weighs them back.
"""

import polars as pl

from isogloss.classify.task import Scorer
from isogloss.compare.evaluation import Evaluation, Tables
from isogloss.compare.sheet import STRATUM
from isogloss.compare.text.columns import LABEL
from isogloss.compare.text.labels import LabelReader
from isogloss.compare.text.marking import Marked, answers
from isogloss.compare.text.metrics import metrics
from isogloss.errors import IsoglossError, warn
from isogloss.posts import Posts
from isogloss.read import parse_number
from isogloss.read.cells import key
from isogloss.read.values.points import parse_count
from isogloss.stats.splits import draws
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens

REVIEWED = "reviewed"


def draw_sample(
    posts: Posts, name: str, scorer: Scorer, size: int, min_confidence: float, seed: int
) -> Evaluation:
    """Return a sheet of `size` posts for each answer, and each answer's count as metrics."""

    def lowest(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.filter(pl.col("draw").rank("ordinal").over("answer") <= size)

    def sample(batch: pl.DataFrame, tokens: Tokens, _: int) -> tuple[pl.DataFrame, pl.DataFrame]:
        rows = batch.hstack(answers(scorer.chances(tokens, batch["lang"])))
        rows = rows.with_columns(draw=draws("review " + batch["id"], seed))
        rows = rows.filter(pl.col("confidence") >= min_confidence)
        return lowest(rows), rows.group_by("answer").len(STRATUM)

    drawn, counted = zip(*map_tokens(sample, posts, ["id", "lang"], "Scoring"), strict=True)
    counts = pl.concat(counted).group_by("answer").sum().sort("answer")
    if not counts.height:
        raise IsoglossError(
            "--sample: the model answers for no post. Check their language, and --min-confidence."
        )
    rows = lowest(pl.concat(drawn)).join(counts, on="answer")
    # In a mixed order, a reviewer who stops early has still checked a fair sample of each answer.
    sheet = rows[draws("order " + rows["id"], seed).argsort()].select(
        # The mark keeps a spreadsheet from rounding a long id.
        post_number="#" + pl.col("id"),
        text=pl.col("text").str.replace_all(r"\s+", " "),
        **{LABEL: pl.lit(None, pl.String)},
        answer="answer",
        confidence=pl.col("confidence").round(4),
        **{STRATUM: STRATUM},
    )
    total = pl.col(STRATUM).cast(pl.Float64)
    tables = Tables()
    figures = counts.select(metric="posts_" + pl.col("answer"), value=total, low=total, high=total)
    tables.add(name, metrics=figures)
    return Evaluation(tables.evaluation().metrics, {}, sheet)


def is_sheet(rows: pl.DataFrame) -> bool:
    return key(STRATUM) in map(key, rows.columns)


def score_sheet(sheet: pl.DataFrame, reader: LabelReader, seed: int) -> Evaluation:
    """Score a sheet as `read_table` gives it. Its texts are not needed."""
    sheet = sheet.rename(lambda name: STRATUM if key(name) == key(STRATUM) else name)
    for name in {LABEL, "answer", STRATUM} - set(sheet.columns):
        raise IsoglossError(f"The review sheet has lost its column {name}. Put it back.")
    sheet = sheet.drop_nulls("answer")
    if not sheet[LABEL].count():
        raise IsoglossError(
            f"The review sheet's column {LABEL} is empty. Write each post's true class in it."
        )
    # Read as one column, a label and an answer that differ only in spelling are one class.
    both = reader.read(pl.concat([sheet[LABEL], sheet["answer"]]))
    given = sheet.get_column("confidence", default=sheet[LABEL].clear(sheet.height))
    rows = sheet.select(
        author=pl.int_range(pl.len()),
        label=both.head(sheet.height),
        answer=both.tail(sheet.height),
        confidence=parse_number(given),
        stratum=parse_count(sheet[STRATUM]),
    ).with_columns(pl.when(pl.col("confidence").is_between(0, 1)).then("confidence"))
    strata = rows.group_by("answer", maintain_order=True).agg(
        pl.col("label").count(), pl.col("stratum").drop_nulls().unique()
    )
    for answer, checked, sizes in strata.iter_rows():
        if len(sizes) != 1 or sizes[0] < 1:
            raise IsoglossError(
                f"The review sheet's rows for {answer} do not agree on {STRATUM}. Write "
                f"corrections under {LABEL} only, and leave the other columns as they were drawn."
            )
        if not checked:
            raise IsoglossError(
                f"No post that the model called {answer} has a label, so the figures would leave "
                "those out. Label some of each answer, the right ones too."
            )
    if blank := rows["label"].null_count():
        warn(
            f"{blank:,} of {rows.height:,} rows have no label and are left out. If a blank means "
            "that the answer is right, copy the answer into it."
        )
    rows = rows.drop_nulls("label")
    if strange := set(rows["label"]) - {*strata["answer"], *reader.task.classes}:
        warn(
            f"The label {min(strange):.40} is none of the model's answers, so it counts as a miss."
        )
    sizes = {answer: sizes[0] for answer, _, sizes in strata.iter_rows()}
    marked, tables = Marked(rows, reader.in_order(rows["label"]), strata=sizes), Tables()
    tables.add(REVIEWED, metrics=metrics(marked, seed), confusion=marked.confusion())
    return tables.evaluation()

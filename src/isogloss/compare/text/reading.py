"""From a user's labelled file to examples."""

from isogloss.compare.splits import Split
from isogloss.compare.text.columns import first_rows, usual_label_column
from isogloss.compare.text.examples import Examples
from isogloss.compare.text.labels import LabelReader
from isogloss.read import ReadOptions, Source, read_posts


def read_examples(
    source: Source,
    column: str | None,
    reader: LabelReader,
    split: Split,
    preset: str | None,
    options: ReadOptions,
) -> Examples:
    """Without a `column`, the source is opened twice: first to see which columns it has."""
    column = column or usual_label_column(first_rows(source, options.get("encoding")), reader)
    extra = [name for name in (column, split.column) if name]
    with read_posts(source, extra=extra, dates=split.by == "time", **options) as collection:
        return Examples.read(collection.posts, column, reader, split, preset)

"""A column of labels as people write them, read as a task's classes."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from isogloss.classify.spellings import folded, is_blank, usual_class
from isogloss.classify.task import TextTask
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, method_names

MAX_CLASSES = 100
_MOST_SHOWN = 8
_DASHES = ("-", "--", "–", "—")


class LabelReader:
    def __init__(self, task: TextTask, label_map: Settings = None) -> None:
        """`label_map` holds pairs such as 0=negative. Nothing after the = leaves a label out."""
        self.task = task
        if isinstance(label_map, Mapping):
            pairs = [(str(old), "=", str(new or "")) for old, new in label_map.items()]
        else:
            pairs = [pair.partition("=") for pair in method_names(label_map)]
        self.renamed = {folded(old): new.strip() for old, _, new in pairs}
        for old, sign, new in pairs:
            if not sign or (new.strip() and not (task.own_classes or self._known(folded(new)))):
                raise IsoglossError(
                    f"--label-map {old}{sign}{new}: not understood. Write LABEL=CLASS, where the "
                    f"class is {', '.join(task.classes)}, or nothing to leave the label out."
                )

    def read(self, cells: pl.Series) -> pl.Series:
        """Return each row's class, or null for a row without one."""
        counts = cells.cast(pl.String).rename("cell").drop_nulls().value_counts()
        written = counts.sort("count", "cell", descending=[True, False])["cell"].to_list()
        if self.renamed and not self.renamed.keys() & map(folded, written):
            raise IsoglossError(
                f"--label-map: names none of the labels in the column {cells.name}, which are "
                f"{_shown(written)}. Check its spelling."
            )
        meant = {cell: self.renamed.get(folded(cell), cell) for cell in written}
        if "+" not in map(folded, written):
            # Without a plus beside it, a dash is how people write that there is no label.
            meant = {cell: label for cell, label in meant.items() if folded(label) not in _DASHES}
        labels = [label for label in meant.values() if not is_blank(folded(label))]
        classes = self._classes(labels, cells.name)
        found = {cell: classes.get(folded(label)) for cell, label in meant.items()}
        return cells.cast(pl.String).replace_strict(found, default=None, return_dtype=pl.String)

    def in_order(self, classes: pl.Series) -> list[str]:
        present = set(classes.drop_nulls().unique())
        usual = [name for name in self.task.classes if name in present]
        return usual + sorted(present - set(usual))

    def _known(self, key: str) -> str | None:
        name = usual_class(key)
        return name if name in self.task.classes else None

    def _classes(self, labels: list[str], column: str) -> Mapping[str, str | None]:
        """Return the class of each folded label. The commonest spellings come first."""
        spelled = {folded(label): " ".join(label.split()) for label in reversed(labels)}
        known = {key: self._known(key) for key in spelled}
        strange = [key for key, name in known.items() if name is None]
        if not strange:
            return known
        if len(spelled) > MAX_CLASSES:
            raise IsoglossError(
                f"The column {column} has {len(spelled):,} different values, such as "
                f"{_shown(labels[:3])}, and the limit is {MAX_CLASSES} classes. "
                "Name the column of labels with --label-column."
            )
        if self.task.own_classes:
            # Beside Jordan, Egypt is a country, and keeps its name unless EGY is there too.
            codes = {name for name in self.task.classes if name.casefold() in spelled}
            return {key: known[key] if known[key] in codes else spelled[key] for key in spelled}
        return known | self._by_sign(sorted(strange), column)

    def _by_sign(self, keys: list[str], column: str) -> dict[str, str]:
        """Whole numbers on both sides of zero can be read in only one way."""
        words = [key for key in keys if not re.fullmatch(r"-?\d{1,9}", key)]
        if words:
            raise IsoglossError(
                f"The column {column} has labels that are no {self.task.name}: {_shown(words)}. "
                f'Give each a class, as in --label-map "{words[0]:.30}=neutral", or leave it out '
                f'with --label-map "{words[0]:.30}=".'
            )
        numbers = sorted(map(int, keys))
        if numbers[0] >= 0 or numbers[0] != -numbers[-1]:
            middle = (numbers[0] + numbers[-1]) / 2
            example = ",".join(f"{number}={self._side(number - middle)}" for number in numbers)
            raise IsoglossError(
                f"The column {column} has the labels {_shown(list(map(str, numbers)))}, and "
                "data sets differ in what those numbers mean. Say what yours do, as in "
                f"--label-map {example}."
            )
        return {key: self._side(int(key)) for key in keys}

    def _side(self, number: float) -> str:
        return self.task.classes[1 + (number > 0) - (number < 0)]


def _shown(labels: Collection[str]) -> str:
    first = ["".join(filter(str.isprintable, label[:30])) for label in list(labels)[:_MOST_SHOWN]]
    return ", ".join(first + ["..."] * (len(labels) > _MOST_SHOWN)) or "all blank"

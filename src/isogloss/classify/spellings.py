"""The ways in which people write sentiments and dialects."""

import re
import unicodedata

_SENTIMENTS = {
    "negative": "neg negativo negativa negatif negativ negatief سلبي سلبى سلبية - bad",
    "neutral": "neu neut neutr neutro neutra neutre neutrale neutraal محايد حيادي محايدة",
    "positive": "pos positivo positiva positif positiv positief ايجابي ايجابى ايجابية + good",
}
_DIALECTS = {
    "MSA": "standard modernstandard fusha فصحى الفصحى",
    "EGY": "egypt egyptian مصري مصرية",
    "GLF": "gulf khaleeji khaliji خليجي خليجية",
    "LEV": "levant levantine شامي شامية",
    "IRQ": "iraq iraqi عراقي عراقية",
    "MGH": "mgr magreb maghreb magrebi maghrebi northafrican مغاربي مغاربية",
}
_CLASSES = {
    spelling: name
    for name, others in (_SENTIMENTS | _DIALECTS).items()
    for spelling in (name.lower(), *others.split())
}
_DEGREES = r"extremely|very|highly|strongly|mostly|somewhat|slightly|weakly|mildly"
# What R, pandas, databases and people write where there is no label.
_BLANKS = frozenset(
    ("", "?", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "\\n", "unlabelled", "unlabeled")
)


def folded(label: str) -> str:
    """One form for all the ways of writing a label that differ in case, spacing or decimals."""
    label = unicodedata.normalize("NFKC", label).casefold().replace("−", "-")
    label = "".join(c for c in label if unicodedata.category(c) != "Cf")
    label = " ".join(label.removeprefix("__label__").replace("_", " ").strip("\"' ").split())
    number = re.fullmatch(r"([-+]?\d{1,9})([.,]0+)?", label)
    return str(int(number[1])) if number else label


def is_blank(key: str) -> bool:
    return key in _BLANKS


def usual_class(key: str) -> str | None:
    """Return the sentiment or dialect that a folded label names."""
    bare = "".join(c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c))
    word = re.sub(r"[\s.!]|(?<=\w)-", "", bare)
    return _CLASSES.get(re.sub(rf"^({_DEGREES})|arabic$", "", word))

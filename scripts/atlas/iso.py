"""Matching older codes and differently spelled names to today's ISO 3166-2 regions."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pycountry
from anyascii import anyascii
from rapidfuzz import fuzz

SUBDIVISIONS = {subdivision.code: subdivision for subdivision in pycountry.subdivisions}
# ISO groups these countries' provinces into larger units that govern nothing or cover only a part.
GROUPED_PROVINCES = {"ID", "DO", "IQ"}
# Territories that have a country code and are also listed among another country's subdivisions.
TERRITORIES = {
    **{code: f"US-{code}" for code in ("AS", "GU", "MP", "PR", "VI")},
    **{code: f"CN-{code}" for code in ("HK", "MO")},
    **{code: f"NL-{code}" for code in ("AW", "CW", "SX")},
    **{code: f"FR-{code}" for code in ("BL", "MF", "NC", "PF", "PM", "TF")},
    **{"GP": "FR-971", "MQ": "FR-972", "GF": "FR-973", "RE": "FR-974", "YT": "FR-976"},
    **{"AX": "FI-01", "SJ": "NO-21"},
}
# Natural Earth's codes for these countries have since been given to other regions.
RENUMBERED = {"MA", "IR"}
SWAPPED = {"RU-MOW": "RU-MOS", "RU-MOS": "RU-MOW"}
# GeoNames' names for regions, or for their parts, that look like no name in the ISO list.
OTHER_NAMES = {
    "NO-30": ["Akershus", "Buskerud", "Østfold"],
    "NO-38": ["Vestfold", "Telemark"],
    "NO-54": ["Troms", "Finnmark"],
    "RU-MOS": ["Moscow Oblast"],
    "CO-DC": ["Bogota D.C."],
    "BA-SRP": ["Srpska"],
    "NP-P7": ["Sudurpashchim Pradesh"],
}
GENERIC_WORDS = (
    r"\b(state|province|provincia|region|regione|county|district|department|departamento|oblast"
    r"|oblysy|governorate|muhafazat|prefecture|municipality|division|parish|canton|kraj|novads"
    r"|voivodeship|territory|emirate|borough|metropolitan|autonomous|city|regency|wilaya|of|the)\b"
)


def first_level(code: str) -> str:
    parent = SUBDIVISIONS[code].parent_code
    return first_level(parent) if parent and code[:2] not in GROUPED_PROVINCES else code


@cache
def catalogues(standard: str) -> list[gettext.NullTranslations]:
    """Return the translations of an ISO standard's names, with English first."""
    languages = sorted(path.name for path in Path(pycountry.LOCALES_DIR).iterdir())
    return [
        gettext.translation(standard, pycountry.LOCALES_DIR, [language], fallback=True)
        for language in ["en", *languages]
    ]


@cache
def translations() -> dict[str, list[str]]:
    """Return each subdivision's ISO name, then its English name, then all its translations."""
    return {
        code: [
            subdivision.name,
            *(each.gettext(subdivision.name) for each in catalogues("iso3166-2")),
        ]
        for code, subdivision in SUBDIVISIONS.items()
    }


def _plain(name: str) -> str:
    return " ".join(re.sub(r"[^a-z ]", "", anyascii(name).lower().replace("-", " ")).split())


def _bare(name: str) -> str:
    return " ".join(re.sub(GENERIC_WORDS, "", name).split())


@cache
def _spellings() -> dict[str, dict[str, tuple[set[str], set[str]]]]:
    by_country: dict[str, dict[str, tuple[set[str], set[str]]]] = defaultdict(dict)
    for code, names in sorted(translations().items()):
        if code not in TERRITORIES.values() and SUBDIVISIONS[code].type != "Geographical unit":
            whole = {_plain(name) for name in [*names, *OTHER_NAMES.get(code, [])]}
            by_country[code[:2]][code] = whole, {_bare(name) for name in whole} - {""}
    return by_country


def _likeness(ours: set[str], theirs: set[str]) -> float:
    return max((fuzz.ratio(one, other) for one in ours for other in theirs), default=0)


def match_region(country: str, names: Iterable[str], likely: str | None) -> str | None:
    """Return the region that bears one of the names. `likely` wins if it is nearly as good."""
    whole = {_plain(name) for name in names}
    bare = {_bare(name) for name in whole}
    scores = {}
    for code, (known_whole, known_bare) in _spellings()[country].items():
        score = _likeness(bare, known_bare) + 10 * (likely == first_level(code))
        if score >= 82:
            # Whole names tell Moscow from Moscow Oblast.
            scores[code] = score + _likeness(whole, known_whole) / 2 + (code == first_level(code))
    return first_level(max(scores, key=scores.__getitem__)) if scores else None

"""How well profiles are read, beside Carmen 2 and local-geocode."""

from pathlib import Path

import polars as pl
from common import show
from places_common import PEERS, arguments, run_peer
from places_data import LABELS, covid_authors, digest, stream_authors

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.points import resolve_points
from isogloss.places.readings import FINEST_LEVEL

SCHEMA = {"country": pl.String, "level": pl.String, "lat": pl.Float64, "lon": pl.Float64}


def answers(profiles: pl.Series, peers: str) -> dict[str, pl.DataFrame]:
    found = {"isogloss": isogloss.geocode(profiles).with_columns(level=FINEST_LEVEL)}
    for peer in PEERS:
        places = run_peer(peers, peer, [profiles.to_list()])["places"]
        found[peer] = pl.DataFrame(places, schema=SCHEMA, orient="row", strict=False)
    return found


def covid_profiles(data: Path, split: str, peers: str) -> None:
    authors = covid_authors(data).filter(split=split)
    tagged = resolve_points(authors["lat"], authors["lon"], load_atlas())
    home = pl.repeat(None, authors.height, dtype=pl.String, eager=True)
    home.scatter(tagged["row"], tagged["country"])
    rows = []
    for method, found in answers(authors["profile_location"], peers).items():
        km = distance_km(found["lat"], found["lon"], authors["lat"], authors["lon"])
        scored = found.with_columns(near=km <= 161, same=found["country"].eq_missing(home))
        for level in ("all", "city", "region", "country"):
            given = scored.drop_nulls("level") if level == "all" else scored.filter(level=level)
            rows.append(
                {
                    "method": method,
                    "level": level,
                    "answered %": 100 * given.height / authors.height,
                    "within 161 km, % of all": 100 * given["near"].sum() / authors.height,
                    "within 161 km, % of answers": 100 * given["near"].mean(),
                    "geotag's country, % of answers": 100 * given["same"].mean(),
                }
            )
    show(f"COVID profiles: {authors.height} {split} authors", rows)


def labelled_profiles(data: Path, split: str, peers: str) -> None:
    profiles = stream_authors(data).filter(split=split)["profile_location"]
    labels = dict(pl.read_csv(LABELS).rows())
    label = pl.Series([labels[digest(profile)] for profile in profiles])
    clear = label != "unclear"
    areas = label.str.extract_all(r"[A-Z]{2}(-\w+)?")
    truth = pl.DataFrame({"areas": areas, "countries": areas.list.eval(pl.element().str.head(2))})
    real = pl.col("areas").list.len() > 0
    right = pl.col("countries").list.contains(pl.col("country"))
    rows = []
    for method, found in answers(profiles, peers).items():
        given = found.hstack(truth).filter(clear).drop_nulls("level")
        hits = given.filter(right).height / truth.filter(real).height
        false_alarms = given.filter(~real).height / (label == "none").sum()
        answered = given.filter(real).height / truth.filter(real).height
        rows.append(
            {
                "method": method,
                "real places found %": 100 * hits,
                "answers right %": 100 * given.filter(right).height / given.height,
                "junk answered %": 100 * false_alarms,
                "right if half were junk %": 100 * hits / (answered + false_alarms),
                "unclear answered": found.filter(~clear)["level"].count(),
            }
        )
    counts = f"{(label == 'none').sum()} name no place and {(~clear).sum()} are unclear"
    show(f"Model-labelled stream2017 profiles, by country: {len(label)} {split}; {counts}", rows)
    # A label that names only a country cannot confirm a region, so such an answer counts as wrong.
    finest = (
        pl.when(pl.col("region").is_null())
        .then(right)
        .otherwise(pl.col("areas").list.contains(pl.col("region")))
    )
    for level in ("country", "region"):
        given = isogloss.geocode(profiles, level=level).hstack(truth).filter(clear)
        calibration(level, given.drop_nulls("country").with_columns(right=finest))


def calibration(level: str, given: pl.DataFrame) -> None:
    confidence = pl.col("confidence")
    band = sum(confidence >= edge for edge in (0.5, 0.7, 0.9, 0.99))
    bands = given.group_by(band=band).agg(
        answers=pl.len(), confidence=confidence.mean(), right=pl.mean("right")
    )
    error = ((bands["confidence"] - bands["right"]).abs() * bands["answers"]).sum() / given.height
    show(
        f"Calibration at --level {level}: expected error {error:.3f}",
        bands.sort("band").drop("band"),
    )


if __name__ == "__main__":
    options = arguments(__doc__)
    covid_profiles(options.data, options.split, options.peers)
    labelled_profiles(options.data, options.split, options.peers)

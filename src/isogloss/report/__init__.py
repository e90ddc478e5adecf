"""The report: one HTML page that needs no network and holds published figures only."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from isogloss.estimate.results import Results
from isogloss.estimate.withholding import MIN_AUTHORS
from isogloss.places.atlas import Atlas
from isogloss.report.findings import findings
from isogloss.report.page_data import page_data, region_names

_FOLDER = Path(__file__).parent
_SCRIPTS = (
    "vendor/d3.min.js",
    "vendor/plot.umd.min.js",
    "page/shared.js",
    "figures/map.js",
    "figures/ranking.js",
    "figures/timeline.js",
    "figures/heat_map.js",
    "figures/topics.js",
    "figures/calibration.js",
    "page/controls.js",
)


def render_report(results: Results, atlas: Atlas) -> str:
    estimates, topics, run = results.estimates, results.topics, results.run
    jinja = Environment(
        loader=FileSystemLoader(_FOLDER / "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    jinja.filters["number"] = "{:,.0f}".format
    jinja.filters["percent"] = lambda rate: "–" if rate is None else f"{rate:.0%}"
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    names = region_names(atlas)
    return jinja.get_template("report.html").render(
        run=run,
        people=run["counts"],
        min_authors=MIN_AUTHORS,
        findings=findings(estimates, topics, names, run),
        data=page_data(estimates, topics, results.calendar, results.daily, names, run, atlas),
        style=_own_text("page/style.css"),
        scripts=[_own_text(name) for name in _SCRIPTS],
    )


def _own_text(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))

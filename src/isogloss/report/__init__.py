"""The report: one HTML page that needs no network and holds published figures only."""

from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from isogloss.estimate.capitals import REACH_KM
from isogloss.estimate.results import Results
from isogloss.places.atlas import Atlas
from isogloss.privacy import MIN_AUTHORS
from isogloss.report.claims import percent, ranged
from isogloss.report.findings import findings
from isogloss.report.geojson import regions_geojson
from isogloss.report.names import Names, shown, written_date
from isogloss.report.page_data import page_data
from isogloss.report.room import as_json

__all__ = ["notebook_frame", "regions_geojson", "render_report"]

_FOLDER = Path(__file__).parent
_LIBRARIES = ("vendor/d3.min.js", "vendor/plot.umd.min.js")
_SHARED = ("page/data.js", "page/elements.js", "page/drawing.js", "page/lines.js")


def render_report(results: Results, atlas: Atlas) -> str:
    jinja = Environment(
        loader=FileSystemLoader(_FOLDER / "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    jinja.filters |= {
        "number": "{:,.0f}".format,
        "percent": percent,
        "ranged": ranged,
        "shown": shown,
        "date": written_date,
        "json": as_json,
    }
    names = Names.of(results, atlas)
    data, omissions = page_data(results, names, atlas)
    figures = sorted(f"figures/{path.name}" for path in _FOLDER.glob("figures/*.js"))
    return jinja.get_template("report.html").render(
        results=results,
        run=results.run,
        people=results.run["counts"],
        unit=names.unit,
        min_authors=MIN_AUTHORS,
        capital_km=REACH_KM,
        findings=findings(results, names),
        data=data,
        omissions=omissions,
        style=_own_text("page/style.css"),
        scripts=map(_own_text, [*_LIBRARIES, *_SHARED, *figures, "page/controls.js"]),
    )


def notebook_frame(page: str) -> str:
    """Wrap a report so that its styles and scripts stay apart from a notebook's."""
    return (
        '<iframe title="isogloss report" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:80vh;border:0" srcdoc="{escape(page)}"></iframe>'
    )


def _own_text(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))

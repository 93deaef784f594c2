"""A report of the scaling: one HTML file that needs nothing else, and prints well."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.metadata import version

from core.base.messages import Refusal
from core.base.progress import Progress, unwatched
from core.methods import Choice
from core.numbers.format import exact, figure
from core.preview.column import ColumnPreview
from core.preview.summary import FIGURES, Histogram, Summary, suggested_bins
from core.preview.table import Preview
from core.report.paragraph import methods_paragraph
from core.scaling.step import FittedStep
from core.table.how_read import how_read
from core.table.table import Table

_STYLE = """
body { color: #1c2430; font: 10.5pt/1.45 system-ui, sans-serif; }
body { margin: 2em auto; max-width: 48em; padding: 0 1em; }
h1, h3, p, li, td { overflow-wrap: anywhere; }
h2 { border-bottom: 1px solid #bcc4d0; margin-top: 1.6em; }
h2, h3 { break-after: avoid; }
section { break-inside: avoid; margin-bottom: 1.8em; }
table { border-collapse: collapse; font-size: 9pt; width: 100%; }
th, td { border-bottom: 1px solid #dfe3ea; padding: 0.2em 0.4em; text-align: right; }
th:first-child { text-align: left; }
blockquote { border-left: 3px solid #bcc4d0; margin: 0; padding-left: 1em; }
svg { font-size: 11px; width: 48%; }
.before { color: #a85a00; } .before rect { fill: #f0a33a; }
.after { color: #1467ad; } .after rect { fill: #4a9fe0; }
svg text { fill: currentColor; }
@media print { body { margin: 0; max-width: none; } }
"""


def as_report(table: Table, preview: Preview, progress: Progress = unwatched) -> str:
    plan = preview.plan
    for shown in (preview.columns[position] for position in plan.ticked):
        if shown.recipe is None:
            raise Refusal(shown.notices[-1])
    title = escape(f"Scaling of {table.source.origin.name}")
    untouched = ", ".join(column.name for column in plan.columns if not column.ticked)
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        "<h2>Source</h2>",
        _tag("p", ", ".join(map(str, how_read(table))) + "."),
        _list(table.notices),
        _tag("p", f"Left as they were: {untouched}.") if untouched else "",
        "<h2>Methods paragraph</h2>",
        _tag("blockquote", methods_paragraph(preview, version("scalelab"))),
        "<h2>Columns</h2>",
    ]
    for done, position in enumerate(plan.ticked):
        progress(done / len(plan.ticked))
        parts += _section(preview.columns[position])
    return "\n".join(filter(None, parts)) + "\n</html>\n"


def _section(shown: ColumnPreview) -> Iterator[str]:
    yield "<section>" + _tag("h3", shown.plan.name)
    yield from (_tag("p", _described(link)) for link in shown.links)
    if shown.before:
        before, after = shown.histograms(suggested_bins(shown.before.count))
        yield _chart(before, shown.before, "before")
        yield _chart(after, shown.after, "after") if after and shown.after else ""
        yield (
            "<table><tr><th></th>"
            + "".join(_tag("th", str(title)) for title in FIGURES.values())
            + "</tr>"
        )
        yield _figures(shown.before, "before") + _figures(shown.after, "after") + "</table>"
    yield _list(shown.notices) + "</section>"


def _described(link: FittedStep) -> str:
    def spelled(value: object) -> str:
        if isinstance(value, list):
            return f"{len(value):,} points"
        return exact(value) if isinstance(value, float) else "yes" if value else "no"

    settings = [
        f"{own.label}: {own.options[value] if isinstance(own, Choice) else spelled(value)}"
        for own, value in zip(link.step.method.parameters, link.step.settings.values(), strict=True)
    ]
    learned = [
        f"{key} {spelled(value)}"
        for key, value in link.learned.items()
        if value or "remainder" not in key
    ]
    details = {"Settings": settings, "Learned": learned}
    facts = (f"{title}: {'; '.join(own)}." for title, own in details.items() if own)
    return " ".join(
        [f"{link.step.method.label}: {link.formula}.", *facts, link.step.method.learned_note]
    ).strip()


def _figures(summary: Summary | None, side: str) -> str:
    if summary is None:
        return ""
    cells = "".join(_tag("td", summary.shown(key)) for key in FIGURES)
    return f'<tr><th class="{side}">{side.capitalize()}</th>{cells}</tr>'


def _chart(histogram: Histogram, summary: Summary, side: str) -> str:
    width, tallest = 300 / len(histogram.counts), histogram.counts.max()
    bars = []
    for place, count in enumerate(histogram.counts):
        height = max(90 * count / tallest, 1.5) if count else 0
        size = f'width="{width - 1:.1f}" height="{height:.1f}"'
        bars.append(f'<rect x="{place * width:.1f}" y="{108 - height:.1f}" {size}/>')
    low, high = summary.min, summary.max
    return (
        f'<svg class="{side}" viewBox="0 0 320 128" role="img" aria-label="Histogram {side}">'
        f'<text y="11">{side.capitalize()} (tallest bar: {tallest:,})</text>{"".join(bars)}'
        f'<text y="122">{figure(low, high - low)}</text>'
        f'<text x="300" y="122" text-anchor="end">{figure(high, high - low)}</text></svg>'
    )


def _list(items: Iterable[object]) -> str:
    entries = "".join(_tag("li", str(item)) for item in items)
    return f"<ul>{entries}</ul>" if entries else ""


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"

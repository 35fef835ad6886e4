"""A corpus's figures as plain text, or as one page that needs no other file."""

from collections.abc import Iterable, Iterator, Mapping
from textwrap import wrap
from typing import Any

from unnegate.corpus.charts import Chart, Section, Table, sections

_PAPER = "The paper's figures are from Sarabi et al. (2019): another corpus, labelled by people."


def as_html(figures: Mapping[str, Any], name: str) -> str:
    """Return a page with charts, and without scripts or links."""
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader("unnegate.corpus"), autoescape=True)
    return templates.get_template("report.html").render(
        name=name, signature=figures["signature"], sections=sections(figures)
    )


def as_text(figures: Mapping[str, Any], name: str) -> str:
    """Return aligned lines for a terminal."""
    lines = [f"{name} (signature {figures['signature']})", *section_lines(sections(figures))]
    if figures["protocol"]["negations"]:
        lines += ["", _PAPER]
    return "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines)


def section_lines(found: Iterable[Section]) -> Iterator[str]:
    """Yield the lines of some sections, each after an empty one."""
    for section in found:
        counts = ", ".join(f"{number:,} {label}" for label, number in section.counts.items())
        yield from ("", f"{section.title}: {counts}" if counts else section.title)
        yield from wrap(section.note, 98, initial_indent="  ", subsequent_indent="  ")
        for chart in section.charts:
            yield f"  {chart.title}" + (f", of {chart.whole}" if isinstance(chart, Chart) else "")
            lines = _bars(chart) if isinstance(chart, Chart) else _rows(chart)
            yield from (f"    {line}" for line in lines)


def _bars(chart: Chart) -> Iterator[str]:
    width = max(24, *(len(bar.label) for bar in chart.bars))
    for bar in chart.bars:
        paper = "" if bar.paper is None else f"   paper {bar.paper:4.0%}"
        yield f"{bar.label:{width}}{bar.count:9,}{bar.share:8.1%}{paper}"


def _rows(table: Table) -> Iterator[str]:
    width = max(24, *map(len, table.rows))
    for label, cells in {"": table.columns, **table.rows}.items():
        yield f"{label:{width}}" + "".join(f"{cell:>15}" for cell in cells)

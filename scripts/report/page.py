"""The HTML page. It needs no other file, and all text in it is escaped."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 82rem; margin: auto;
  padding: 1rem 1.5rem }
h2 { margin: 3rem 0 0; border-bottom: 2px solid #003f7f } h3 { margin: 0; font-size: 1rem } a { color: #003f7f }
article { display: grid; grid-template-columns: 22rem minmax(0, 1fr); gap: 2rem; padding: 1.5rem 0;
  border-top: 1px solid #ddd }
article > div { overflow-x: auto } article p { margin: .1rem 0 1rem } img { max-width: 100%; display: block }
table { border-collapse: collapse; font-size: .875rem; margin: .75rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
pre { font-size: .75rem; white-space: pre-wrap; overflow-wrap: anywhere }
.holds { color: #003f7f } .differs { color: #b34700 }
@media (max-width: 60rem) { article { display: block } }
"""


@dataclass
class Check:
    claim: str
    finding: str
    holds: bool
    table: list[dict[str, str]]
    figures: list[str]  # SVG
    commands: list[str]
    timed: bool = False  # the verdict depends on the machine and its load


@dataclass
class Study:
    title: str
    source: str
    checks: list[Check]


def brief(cell: str) -> str:
    try:
        number = float(cell)
    except ValueError:
        return cell
    return f"{number:,.0f}" if abs(number) >= 1e3 else f"{number:.4g}"


def render_table(rows: list[dict[str, str]]) -> str:
    if not rows:
        return ""
    head = "".join(f"<th>{escape(name.replace('_', ' '))}</th>" for name in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{escape(brief(c))}</td>" for c in row.values()) + "</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def render_check(check: Check) -> str:
    verdict = '<span class="holds">✓ holds</span>' if check.holds else '<span class="differs">✗ differs</span>'
    commands = escape("\n".join(check.commands))
    sources = (f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" for svg in check.figures)
    figures = "".join(f'<img alt="Figure: {escape(check.finding)}" src="{source}">' for source in sources)
    return (
        f"<article><div><h3>Published</h3><p>{escape(check.claim)}</p>"
        f"<h3>dmatile: {verdict}</h3><p>{escape(check.finding)}</p>"
        f"<details><summary>Commands</summary><pre>{commands}</pre></details></div>"
        f"<div>{figures}{render_table(check.table)}</div></article>\n"
    )


def render(studies: list[Study]) -> str:
    contents = "".join(
        f'<li><a href="#study-{number}">{escape(study.title)}</a>: '
        f"{sum(check.holds for check in study.checks)} of {len(study.checks)} claims hold</li>"
        for number, study in enumerate(studies, 1)
    )
    sections = "".join(
        f'<h2 id="study-{number}">{number}. {escape(study.title)}</h2><p>{escape(study.source)}</p>\n'
        + "".join(map(render_check, study.checks))
        for number, study in enumerate(studies, 1)
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>dmatile: five studies</title><style>{STYLE}</style></head><body><h1>Five studies in dmatile</h1>"
        "<p>Each published claim, paraphrased, stands beside what dmatile gives. Each verdict is computed from the "
        "results shown. The scenarios mark the constants that are assumed.</p>"
        f"<ol>{contents}</ol>\n{sections}</body></html>\n"
    )

"""The HTML page. It needs no other file, and all text in it is escaped."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from itertools import groupby

from report.claims import Check, Outcome, Range, Row, Study, Verdict, tally

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 82rem; margin: auto;
  padding: 1rem 1.5rem }
h2 { margin: 3rem 0 0; border-bottom: 2px solid #003f7f } a { color: #003f7f } p { max-width: 55rem }
h3 { margin: 0; font-size: 1.05rem; grid-column: 1 / -1 }
article { display: grid; grid-template-columns: 24rem minmax(0, 1fr); gap: .5rem 2rem; padding: 1.5rem 0;
  border-top: 1px solid #bbb }
article > div { overflow-x: auto } article p { margin: .5rem 0; font-size: .9rem }
img { max-width: min(100%, 44rem); display: block }
dl { display: grid; grid-template-columns: 5.5rem 1fr; gap: .3rem; margin: 0 } dt { color: #555 } dd { margin: 0 }
table { border-collapse: collapse; font-size: .875rem; margin: .5rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #ddd; vertical-align: top }
.words { overflow-x: auto } .words table { width: 100% } .words :is(th, td) { text-align: left }
article > .words { grid-column: 1 / -1 }
pre { font-size: .75rem; white-space: pre-wrap; overflow-wrap: anywhere }
b, small { white-space: nowrap } .yes { color: #003f7f } .no { color: #a33f00 } .neither { color: #555 }
.value { display: inline-block; padding: 0 .3rem; margin: 1px; font-size: .8rem; border: 2px solid transparent }
.value.yes { background: #dcebfa } .value.no { background: #fdeee2; text-decoration: line-through }
.value.assumed { border-color: #1a1a1a }
@media (max-width: 60rem) { article { display: block } }
"""
INTRODUCTION = """
<p>Each claim, in our words, stands beside what dmatile gives. It is <b class="yes">reproduced</b> if that is within the
tolerance, and otherwise <b class="no">not reproduced</b>. An <b class="neither">input</b> is a published value that
dmatile was given and only reads back, so it counts as neither.</p>
<p>Many claims come with no figure, and most scenarios assume constants that the study leaves out. A table under such a
claim shows where it holds as each constant goes from a sixteenth of its assumed value to sixteen times it, while the
others stay as they are. The assumed value has a frame, and a value is struck out if the claim fails there or the
schedule cannot run.</p>
"""
MARKS = {
    Verdict.REPRODUCED: ("yes", "✓ "),
    Verdict.NOT_REPRODUCED: ("no", "✗ "),
    Verdict.WRONG_INPUT: ("no", "✗ "),
    Verdict.INPUT: ("neither", ""),
    Verdict.FITTED: ("neither", ""),
}


def figure(number: float) -> str:
    if abs(number) >= 1e3:
        return f"{number:,.0f}"
    return f"{number:.4g}"


def brief(cell: str) -> str:
    try:
        return figure(float(cell))
    except ValueError:
        return cell


def grid(head: list[str], rows: list[list[str]]) -> str:
    """The cells are HTML already."""
    names = "".join(f"<th>{escape(name)}</th>" for name in head)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><tr>{names}</tr>{body}</table>"


def render_table(rows: list[Row]) -> str:
    if not rows:
        return ""
    head = [name.replace("_", " ") for name in rows[0]]
    return grid(head, [[escape(brief(cell)) for cell in row.values()] for row in rows])


def stretches(swept: Range, passes: Callable[[Outcome], bool | None]) -> str:
    """The unbroken runs of values that pass."""
    grouped = groupby(swept.outcomes, lambda value: passes(swept.outcomes[value]))
    runs = [list(values) for passed, values in grouped if passed]
    if runs == [list(swept.outcomes)]:
        return "all tried"
    texts = (figure(run[0]) if len(run) == 1 else f"{figure(run[0])} to {figure(run[-1])}" for run in runs)
    return "; ".join(texts) or "none tried"


def render_values(swept: Range) -> str:
    return " ".join(
        f'<span class="value {"yes" if outcome.holds else "no"}{" assumed" if value == swept.assumed else ""}" '
        f'title="{escape(outcome.ours)}">{figure(value)}</span>'
        for value, outcome in swept.outcomes.items()
    )


def render_ranges(check: Check) -> str:
    if not check.ranges:
        return ""
    columns: dict[str, Callable[[Outcome], bool | None]] = {"holds for": lambda outcome: outcome.holds}
    if check.outcome.right_direction is not None:
        columns["right direction for"] = lambda outcome: outcome.right_direction
    rows = [
        [escape(swept.name), *(stretches(swept, passes) for passes in columns.values()), render_values(swept)]
        for swept in check.ranges
    ]
    return f'<div class="words">{grid(["assumed constant", *columns, "values tried"], rows)}</div>'


def render_verdict(check: Check) -> str:
    style, mark = MARKS[check.verdict]
    verdict = f'<b class="{style}">{mark}{check.verdict.value}</b>'
    if any(not outcome.holds for swept in check.ranges for outcome in swept.outcomes.values()) and check.outcome.holds:
        return f"{verdict}<br><small>depends on assumptions</small>"
    return verdict + ("<br><small>timed</small>" if check.claim.timed else "")


def render_check(check: Check, anchor: str) -> str:
    claim, outcome = check.claim, check.outcome
    facts = {
        "Published": escape(claim.published),
        "dmatile": escape(outcome.ours),
        "Tolerance": escape(claim.tolerance),
        "Verdict": render_verdict(check),
    }
    terms = "".join(f"<dt>{name}</dt><dd>{text}</dd>" for name, text in facts.items())
    commands = escape("\n".join(check.commands))
    sources = (f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" for svg in check.figures)
    figures = "".join(f'<img alt="Figure: {escape(claim.title)}" src="{source}">' for source in sources)
    return (
        f'<article id="{anchor}"><h3>{escape(claim.title)}</h3><div><dl>{terms}</dl><p>{escape(claim.note)}</p>'
        f"<details><summary>Commands</summary><pre>{commands}</pre></details></div>"
        f"<div>{figures}{render_table(outcome.table)}</div>{render_ranges(check)}</article>\n"
    )


def render_study(study: Study, number: int) -> str:
    anchored = {f"claim-{number}-{place}": check for place, check in enumerate(study.checks, 1)}
    overview = [
        [
            f'<a href="#{anchor}">{escape(check.claim.title)}</a>',
            escape(check.claim.published),
            escape(check.outcome.ours),
            render_verdict(check),
        ]
        for anchor, check in anchored.items()
    ]
    return (
        f'<h2 id="study-{number}">{number}. {escape(study.title)}</h2><p>{escape(study.source)}</p>\n'
        f'<div class="words">{grid(["claim", "published", "dmatile", "verdict"], overview)}</div>\n'
        + "".join(render_check(check, anchor) for anchor, check in anchored.items())
    )


def render(studies: list[Study]) -> str:
    contents = "".join(
        f'<li><a href="#study-{number}">{escape(study.title)}</a>: {tally(study.checks)}</li>'
        for number, study in enumerate(studies, 1)
    )
    checks = [check for study in studies for check in study.checks]
    fitted = ""
    if any(check.verdict is Verdict.FITTED for check in checks):
        fitted = (
            '<p>A <b class="neither">fitted</b> result is compared with the very measurements that set its constants, '
            "so it counts as neither too.</p>"
        )
    sections = "".join(render_study(study, number) for number, study in enumerate(studies, 1))
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>dmatile: five studies</title><style>{STYLE}</style></head><body><h1>Five studies in dmatile</h1>"
        f"{INTRODUCTION}{fitted}<p><strong>In all: {tally(checks)}.</strong></p>"
        f"<ol>{contents}</ol>\n{sections}</body></html>\n"
    )

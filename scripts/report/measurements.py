"""Comparisons with other people's timings, for whichever files the folder of data has."""

from statistics import mean, median

from report.claims import MEASUREMENT, Check, Claim, Outcome, Row, Study, Verdict
from report.program import Program, ProgramFailed

FOLDERS = ("aristotle", "pipelines", "tenstorrent")
BANDWIDTHS = "data/aristotle/bandwidths.csv"
MYRTLE = "Emily Sillars and CAPS-UMU, in RTL simulation (CAPS-UMU/myrtle, Apache-2.0)"
TRANSCRIBED = " A model transcribed the rows from the published text."
# What each scenario describes, who timed it, and a remark on the rows.
PIPELINES = {
    "snitch-matvec": ("A matrix times a vector on a Snitch cluster", MYRTLE, ""),
    "snitch-gemm": ("A matrix product on a Snitch cluster", MYRTLE, TRANSCRIBED),
    "blackhole-matmul": (
        "A matrix product on a Blackhole card",
        "Tenstorrent (tenstorrent/tt-metal, Apache-2.0)",
        TRANSCRIBED,
    ),
}
NO_TOLERANCE = "none, since a fit is not a test"


def errors(rows: list[Row], model: str, path: str) -> list[float]:
    """Absolute, in percent. Dropping a row that did not run would flatter the rest."""
    cells = [row[f"{model}_error_percent"] for row in rows]
    if not cells or not all(cells):
        raise ProgramFailed(f"{path} needs rows that can all be simulated; `dmatile validate` says which cannot")
    return [abs(float(cell)) for cell in cells]


def error_table(rows: list[Row], path: str) -> list[Row]:
    table = []
    for model, name in (("simulator", "simulated"), ("analytic", "predicted"), ("paper", "Saïdi's formula")):
        each = errors(rows, model, path)
        figures = {"mean": mean(each), "median": median(each), "worst": max(each)}
        table.append({"error in %": name} | {column: f"{figure:.1f}" for column, figure in figures.items()})
    return table


def transfers(program: Program, chip: str) -> Check:
    path = f"data/tenstorrent/{chip}.csv"
    rows = program.saved(f"validate {path}")
    formula = mean(errors(rows, "paper", path))
    claim = Claim(
        f"Saïdi's formula for a transfer carries over to a {chip.title()} chip",
        f"{len(rows)} timings by Tenstorrent (tenstorrent/tt-low-level-documentation, CC BY 4.0)",
        f"{MEASUREMENT:.0%} in the mean",
        Verdict.NOT_REPRODUCED,
        "The thesis claims this only of its own two chips. The formula has no latency, and takes its constants from "
        "the preset, which was fitted to these rows for the simulator. The figure shows the simulator.",
    )
    ours = f"the formula is off by {formula:.0f}% in the mean"
    return program.check(claim, Outcome(ours, formula <= 100 * MEASUREMENT, error_table(rows, path)), program.plot())


def pipeline(program: Program, name: str) -> Check:
    title, makers, remark = PIPELINES[name]
    path = f"data/pipelines/{name}.csv"
    scenario = f"scenarios/measured/{name}.yaml"
    rows = program.rows(f"validate {path} {scenario}")
    # A sweep's rows have the makespan in seconds too, which the figure needs if the measurements are in seconds.
    program.saved(f"sweep {scenario} --points {path}")
    each = errors(rows, "simulator", path)
    claim = Claim(
        title,
        f"{len(rows)} timings by {makers}",
        NO_TOLERANCE,
        Verdict.FITTED,
        "The scenario was fitted to these rows, so its error on others is larger; docs/accuracy.md estimates that."
        + remark,
    )
    ours = f"off by {mean(each):.1f}% in the mean, and {max(each):.1f}% at worst"
    return program.check(claim, Outcome(ours, True, error_table(rows, path)), program.plot("--kind measured"))


def gains(program: Program, card: str) -> Check:
    """Uses the database that the study of local memory has built."""
    rows = program.rows(f"localmem compare {card}.csv {BANDWIDTHS} --platform {card}")
    last = rows[-1]
    claim = Claim(
        f"Gains from local memory on a Tesla {card.upper()}",
        f"{last['patterns']} patterns timed by Jianbin Fang, TU Delft (haibo031031/aristotle)",
        NO_TOLERANCE,
        Verdict.FITTED,
        "The preset was fitted to the rows of size 4096.",
    )
    ours = f"a gain is off by {float(last['gain_error_percent']):.0f}% in the median, at size {last['size']}"
    return program.check(claim, Outcome(ours, True, rows))


def study(program: Program) -> Study:
    checks = [
        *(transfers(program, c) for c in ("wormhole", "blackhole") if program.has(f"data/tenstorrent/{c}.csv")),
        *(pipeline(program, name) for name in PIPELINES if program.has(f"data/pipelines/{name}.csv")),
        *(gains(program, card) for card in ("c1060", "c2050") if program.has(BANDWIDTHS)),
    ]
    source = "Timings that other people made and published. They are not part of dmatile."
    return Study("Against measurements", source, checks)

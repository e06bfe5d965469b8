"""Dinda and O'Hallaron's address relations."""

from dataclasses import replace
from itertools import pairwise

from report.assumptions import Assumed, Scenario, assess
from report.claims import MEASUREMENT, NOTICEABLE, Check, Claim, Outcome, Row, Study, Verdict, slower
from report.program import Program, makespan

ASSIGNMENTS = ("rows-to-columns", "block-to-cyclic", "cyclic-to-block", "transpose")
PLATEAU, PAIRS, COMPACT = "platform.decoder.plateau", "platform.decoder.aapair", "platform.decoder.dmrlec"
PER_INSTRUCTION = Assumed("platform.decoder.per_instruction", unit="cycles")
OF_MEMCPY = 0.75  # lower than for other measurements, since a timing on a busy machine is noisy


def by_encoding(rows: list[Row], column: str) -> Row:
    return {row["encoding"]: row[column] for row in rows}


def storage(program: Program) -> Check:
    names = [f"{assignment}-{size}" for assignment in ASSIGNMENTS for size in (512, 1024, 2048)]
    table = [
        {"bytes of": name} | by_encoding(program.rows(f"relation scenarios/relations/{name}.yaml --analytic"), "bytes")
        for name in names
    ]
    lead = min(int(row[other]) / int(row["DMRLEC"]) for row in table for other in ("AAPAIR", "AABLK", "DMRLE"))
    strided = [row for row in table if row["bytes of"].startswith("transpose")]
    blocks = min(int(row["AABLK"]) / int(row["AAPAIR"]) for row in strided)
    claim = Claim(
        "DMRLEC is the most compact encoding, and blocks fail on strides",
        "that order; no sizes",
        "DMRLEC is the smallest in all 12 cases, and blocks save nothing on a transpose",
        Verdict.REPRODUCED,
        "AAPAIR lists pairs of addresses, AABLK blocks, DMRLE runs of equal steps, and DMRLEC a table of such runs.",
    )
    ours = f"the next is at least {lead:.1f} times as large; a transpose's blocks take {blocks:.1f} times its pairs"
    return program.check(claim, Outcome(ours, lead > 1 and blocks >= 1, table))


def judge_plateau(scenario: Scenario) -> Outcome:
    width = int(scenario.value(PLATEAU))
    # AAPAIR has one entry for each element, so its instructions are in the plateau's own unit.
    rows = scenario.sweep(f"--set schedule.encoding=aapair --vary {PAIRS}=0..{width + 6}")
    times = [makespan(row) for row in rows]
    within, beyond = times[: width + 1], times[width:]
    return Outcome(
        f"{max(within) / min(within) - 1:+.1%} up to {width} instructions, {beyond[1] / beyond[0] - 1:+.1%} at "
        f"{width + 1} and {beyond[-1] / beyond[0] - 1:+.1%} at {width + 6}",
        not slower(max(within), min(within)) and all(slower(later, earlier) for earlier, later in pairwise(beyond)),
    )


def plateau(program: Program) -> Check:
    claim = Claim(
        "Decoding is free while it fits the issue slots that a copy leaves empty",
        "a plateau, then a slowdown; 6 instructions in the authors' example",
        f"flat to {NOTICEABLE:.0%}, then over {NOTICEABLE:.0%} slower with each instruction",
        Verdict.REPRODUCED,
        "The free instructions are a timing rule of dmatile, and their number is assumed. This tests whether that rule "
        "shows in the time of a whole transpose, and not whether a real processor has a plateau.",
    )
    scenario = Scenario(program, "relations/transpose-512")
    constants = [Assumed(PLATEAU, unit="instructions", whole=True), PER_INSTRUCTION]
    return assess(
        claim,
        scenario,
        judge_plateau,
        constants,
        lambda: [program.plot("--log none --title 'instructions to decode an element'")],
    )


def judge_scalar(scenario: Scenario) -> Outcome:
    options = f"--set schedule.encoding=dmrlec --vary {COMPACT}=0,{scenario.value(COMPACT):g}"
    table, losses = [], []
    for assignment in ASSIGNMENTS:
        unpaid, paid = map(
            makespan, replace(scenario, name=f"relations/{assignment}-512").without(COMPACT).sweep(options)
        )
        losses.append(paid / unpaid - 1)
        table.append({"assignment": assignment, "cycles": str(paid), "with free decoding": str(unpaid)})
    return Outcome(f"at most {max(losses):.1%} slower", max(losses) <= MEASUREMENT, table)


def scalar_machine(program: Program) -> Check:
    claim = Claim(
        "A compact encoding is cheap even on a machine with no plateau",
        "cheap enough; no size",
        f"DMRLEC is within {MEASUREMENT:.0%} of free decoding, on all four assignments",
        Verdict.REPRODUCED,
    )
    constants = [Assumed(COMPACT, unit="instructions"), PER_INSTRUCTION]
    return assess(claim, Scenario(program, "relations/transpose-512", {PLATEAU: 0}), judge_scalar, constants)


def speeds(program: Program) -> list[Check]:
    command = "relation scenarios/relations/{}-1024.yaml --measure --analytic"
    timings = {assignment: program.rows(command.format(assignment)) for assignment in ASSIGNMENTS}
    commands, checks = list(program.commands), []
    for action, recorded in (("assemble", Verdict.REPRODUCED), ("disassemble", Verdict.NOT_REPRODUCED)):
        column = f"{action}_gb_per_s"
        table = [
            {"GB/s of": assignment} | by_encoding(rows, column) | {"memcpy": rows[0][f"memcpy_{column}"]}
            for assignment, rows in timings.items()
        ]
        share, worst = min((float(row["DMRLEC"]) / float(row["memcpy"]), row["GB/s of"]) for row in table)
        claim = Claim(
            f"Messages are {action}d as fast as the memory allows",
            "the speed of the memory",
            f"{OF_MEMCPY:.0%} of memcpy's rate or more, on all four assignments",
            recorded,
            "DMRLEC is timed on 1024² doubles on the machine that made this page, so the verdict can change from run "
            "to run. memcpy moves the same bytes in order, which is easier than any strided copy.",
            timed=True,
        )
        outcome = Outcome(f"{share:.0%} of memcpy's rate at worst ({worst})", share >= OF_MEMCPY, table)
        checks.append(replace(program.check(claim, outcome), commands=commands))
    return checks


def study(program: Program) -> Study:
    source = "Peter Dinda and David O'Hallaron, Generalized Data Transfers at Memory Bandwidth."
    checks = [storage(program), plateau(program), scalar_machine(program), *speeds(program)]
    return Study("Address relations", source, checks)

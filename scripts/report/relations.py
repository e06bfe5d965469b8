"""Dinda and O'Hallaron's address relations."""

from dataclasses import replace

from report.page import Check, Study
from report.program import Program, Row, makespan, where

ASSIGNMENTS = ("rows-to-columns", "block-to-cyclic", "cyclic-to-block", "transpose")


def by_encoding(rows: list[Row], column: str) -> Row:
    return {row["encoding"]: row[column] for row in rows}


def storage(program: Program) -> Check:
    names = [f"{assignment}-{size}" for assignment in ASSIGNMENTS for size in (512, 1024, 2048)]
    table = [
        {"bytes of": name} | by_encoding(program.rows(f"relation scenarios/relations/{name}.yaml --analytic"), "bytes")
        for name in names
    ]
    least = min(int(row["AAPAIR"]) / int(row["DMRLEC"]) for row in table)
    return program.check(
        "A list of pairs is too large, blocks fail on strides, and differences fail on repeated strides. "
        "DMRLEC is compact.",
        f"On the four assignments at three sizes, DMRLEC is at least {least:,.0f} times smaller than the pairs.",
        all(int(row["DMRLEC"]) <= min(int(row[name]) for name in ("AAPAIR", "AABLK", "DMRLE")) for row in table),
        table,
        [],
    )


def plateau(program: Program) -> Check:
    axes = "--vary schedule.encoding=aapair,aablk,dmrle,dmrlec --vary platform.decoder.plateau=0..8"
    rows = program.saved(f"sweep scenarios/relations/transpose-512.yaml {axes}")
    free = makespan(where(rows, "schedule.encoding", "dmrlec")[-1])
    scalar = makespan(where(rows, "schedule.encoding", "dmrlec")[0])
    return program.check(
        "Decoding is free while it fits the superscalar plateau, and a compact encoding is cheap even without one.",
        f"In a simulated transpose, DMRLEC takes {100 * (scalar / free - 1):.1f}% longer with no plateau than with "
        "one of 8 instructions. The check allows 10%. The decoder's instruction counts are assumed.",
        scalar <= 1.1 * free,
        [],
        [program.plot()],
    )


def speed(program: Program) -> Check:
    table = []
    for assignment in ASSIGNMENTS:
        rows = program.rows(f"relation scenarios/relations/{assignment}-1024.yaml --measure --analytic")
        copy = {"memcpy": rows[0]["memcpy_assemble_gb_per_s"]}
        table.append({"GB/s of": assignment} | by_encoding(rows, "assemble_gb_per_s") | copy)
    worst = min(float(row["DMRLEC"]) / float(row["memcpy"]) for row in table)
    return program.check(
        "With a compact encoding, messages are assembled at the speed that the memory allows.",
        f"Measured on the machine that made this page, DMRLEC assembles 1024² doubles at {100 * worst:.1f}% of "
        "memcpy's rate or more. The check asks for 75%.",
        worst >= 0.75,
        table,
        [],
    )


def study(program: Program) -> Study:
    source = "Peter Dinda and David O'Hallaron, Generalized Data Transfers at Memory Bandwidth."
    return Study("Address relations", source, [storage(program), plateau(program), replace(speed(program), timed=True)])

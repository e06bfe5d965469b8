"""Balevic and Kienhuis's TStream."""

from report.page import Check, Study
from report.program import Program, makespan, pick

# Published GB/s: the kernel that shows it, the direction, and the range.
RATES = {
    "in, alone": ("fetch", "read", 4.52, 5.14),
    "out, alone": ("fill", "written", 5.8, 6.10),
    "in, concurrent": ("vop", "read", 2.8, 3.2),
    "out, concurrent": ("vop", "written", 3.0, 3.4),
}


def link(program: Program) -> Check:
    table, holds = [], True
    for mode, (kernel, direction, least, most) in RATES.items():
        sets = f"platform.preset=tesla-c2050-pcie kernel.preset={kernel} kernel.compute=0 kernel.loops.i=1e9"
        row = program.rows("sweep --set schedule.tile.i=1e6 --set " + " --set ".join(sets.split()))[0]
        busy = float(row["bus_read_utilisation_percent" if direction == "read" else "bus_write_utilisation_percent"])
        rate = int(row[f"{direction}_bytes"]) / (float(row["makespan_seconds"]) * busy / 100) / 1e9
        table.append({"direction": mode, "published GB/s": f"{least} to {most}", "simulated GB/s": str(rate)})
        holds &= least <= rate <= most
    return program.check(
        "PCIe 2.0 to a Tesla C2050 is faster out than in, and both directions slow down when they run at once.",
        "These are the simulated rates while each direction is busy. The preset is derived from the same ranges.",
        holds,
        table,
        [],
    )


def overlap(program: Program, kernel: str) -> Check:
    scenario = f"scenarios/streaming/{kernel}.yaml"
    rows = program.saved(f"sweep {scenario}")
    blocking, _, one_way, two_way = map(makespan, rows)
    return program.check(
        f"Streaming {kernel.title()} through buffers overlaps transfers with computation. No time is published.",
        f"One copy engine gives {blocking / one_way:.2f} times the speed of blocking, and two give "
        f"{blocking / two_way:.2f}.",
        two_way < one_way < blocking,
        pick(rows, "schedule.buffers", "platform.dma.channels", "makespan_seconds", "predicted_seconds"),
        [program.plot(), program.picture(f"run {scenario} --trace-window 0..10ms --trace")],
    )


def footprint(program: Program) -> Check:
    rows = program.rows("footprint scenarios/examples/five-point.yaml")
    read, written = (int(row["elements"]) for row in rows)
    return program.check(
        "A stencil's tile reads more than it writes: its data tile is the hull of all its references.",
        f"A tile of the five-point stencil writes {written} elements, and reads {read}.",
        written < read <= int(rows[0]["hull_elements"]) <= int(rows[0]["box_elements"]),
        pick(rows, "array", "access", "elements", "hull_elements", "box_elements"),
        [],
    )


def study(program: Program) -> Study:
    checks = [link(program), footprint(program), *(overlap(program, kernel) for kernel in ("vop", "vadd", "sobel"))]
    return Study("Tile streaming", "Ana Balevic and Bart Kienhuis, TStream (2012).", checks)

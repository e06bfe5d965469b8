"""Balevic and Kienhuis's TStream."""

from report.assumptions import Assumed, Scenario, assess
from report.claims import NOTICEABLE, Check, Claim, Outcome, Study, Verdict, slower
from report.program import Program, makespan, pick

# Published GB/s: the kernel and the copy engines that show it, the direction, and the range.
Rates = dict[str, tuple[str, int, str, float, float]]
PRESET_RATES: Rates = {
    "in alone": ("fetch", 2, "read", 4.52, 5.14),
    "out alone": ("fill", 2, "write", 5.8, 6.10),
    "in at once": ("vop", 2, "read", 2.8, 3.2),
    "out at once": ("vop", 2, "write", 3.0, 3.4),
}
TWO_WAY_RATES: Rates = {"in": ("vop", 1, "read", 3.52, 3.7), "out": ("vop", 1, "write", 4.34, 5.39)}


def busy_rate(program: Program, kernel: str, engines: int, direction: str) -> float:
    """GB/s while that direction of the link is in use."""
    sets = (
        f"platform.preset=tesla-c2050-pcie platform.dma.channels={engines} "
        f"kernel.preset={kernel} kernel.compute=0 kernel.loops.i=1e9 schedule.tile.i=1e6"
    )
    row = program.rows("sweep --set " + " --set ".join(sets.split()))[0]
    seconds = float(row["makespan_seconds"]) * float(row[f"bus_{direction}_utilisation_percent"]) / 100
    return int(row["read_bytes" if direction == "read" else "written_bytes"]) / seconds / 1e9


def link(program: Program, title: str, rates: Rates, recorded: Verdict, note: str) -> Check:
    published, ours, table, holds = [], [], [], True
    for mode, (kernel, engines, direction, least, most) in rates.items():
        rate = busy_rate(program, kernel, engines, direction)
        published.append(f"{mode} {least} to {most}")
        ours.append(f"{mode} {rate:.2f}")
        table.append({"direction": mode, "published GB/s": f"{least} to {most}", "dmatile GB/s": f"{rate:.2f}"})
        holds &= least <= rate <= most
    claim = Claim(title, "; ".join(published) + " GB/s", "inside each range", recorded, note)
    return program.check(claim, Outcome("; ".join(ours) + " GB/s", holds, table))


def footprint(program: Program) -> Check:
    scenario = Scenario(program, "examples/five-point")
    height, width = (int(scenario.value(f"schedule.tile.{loop}")) for loop in "ij")
    expected = height * width + 2 * (height + width)
    rows = program.rows(f"footprint {scenario.arguments}")
    claim = Claim(
        "A stencil's tile needs a rim of data around it, without the corners",
        f"a method, which gives {expected:,} elements for a tile of {height} × {width} (derived)",
        "exact",
        Verdict.REPRODUCED,
        "The transfer itself moves the box, corners included.",
    )
    read = int(rows[0]["elements"])
    table = pick(rows, "array", "access", "elements", "hull_elements", "box_elements")
    return program.check(claim, Outcome(f"{read:,} elements", read == expected, table))


def judge_overlap(scenario: Scenario) -> Outcome:
    rows = scenario.sweep()
    blocking, _, one_way, two_way = map(makespan, rows)
    return Outcome(
        f"{blocking / one_way:.2f} times the speed with one copy engine, and {blocking / two_way:.2f} with two",
        slower(blocking, one_way) and slower(one_way, two_way),
        pick(rows, "schedule.buffers", "platform.dma.channels", "makespan_seconds"),
    )


def overlap(program: Program, kernel: str) -> Check:
    claim = Claim(
        f"Streaming overlaps the transfers of {kernel.title()} with its computation",
        "an overlap; no times",
        f"a second buffer and a second copy engine each gain over {NOTICEABLE:.0%}",
        Verdict.REPRODUCED,
    )
    scenario = Scenario(program, f"streaming/{kernel}")
    costs = ("kernel.compute", "platform.host.staging.per_byte", "platform.dma.setup")
    constants = [*(Assumed(key, unit="cycles") for key in costs), Assumed("platform.host.staging.slots", whole=True)]
    timeline = f"run {scenario.arguments} --trace-window 0..10ms --trace"
    return assess(claim, scenario, judge_overlap, constants, lambda: [program.picture(timeline)])


def study(program: Program) -> Study:
    checks = [
        link(
            program,
            "PCIe is faster out than in, and slower when both directions run at once",
            PRESET_RATES,
            Verdict.INPUT,
            "The preset tesla-c2050-pcie holds the middle of each of these ranges.",
        ),
        link(
            program,
            "PCIe also slows down when both directions are used, but not at once",
            TWO_WAY_RATES,
            Verdict.NOT_REPRODUCED,
            "The slides call this row bi-directional, and do not explain it. It is read here as one copy engine that "
            "serves the directions in turn, which in dmatile slows neither.",
        ),
        footprint(program),
        *(overlap(program, kernel) for kernel in ("vop", "vadd", "sobel")),
    ]
    source = (
        "Ana Balevic and Bart Kienhuis, TStream: Scaling Data-Intensive Applications on Heterogeneous Platforms with "
        "Accelerators (2012)."
    )
    return Study("Tile streaming", source, checks)

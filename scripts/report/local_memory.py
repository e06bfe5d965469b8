"""Fang, Varbanescu and Sips's study of local memory."""

from report.assumptions import Assumed, Scenario, assess
from report.claims import ARITHMETIC, MEASUREMENT, Check, Claim, Outcome, Row, Study, Verdict, near
from report.program import Program, makespan, pick, where

# The authors' kernels: patterns, bandwidth ratio, and milliseconds without local memory and as they predict with it.
KERNELS = {
    "MT": ("110", 1.18, 10.63, 9.01),
    "SOR": ("508", 0.96, 14.06, 14.64),
    "MM": ("205,302", 2.40, 1897.95, 790.81),
    "IC": ("408", 1.83, 145.56, 79.54),
}
NBODY_GAINS = (1 - 0.2218, 1 - 0.1175)  # from the largest and the smallest published loss
CONVOLUTION_GAIN = 14.70 / 8.13  # the published GB/s at the scenario's size
PATTERNS_OFF = 2  # on either NVIDIA card, up to this many patterns change sides with the size alone
COMPUTE = Assumed("kernel.compute", unit="cycles")


def lesson(program: Program, name: str, claim: Claim, gains: tuple[float, float], constants: list[Assumed]) -> Check:
    least, most = gains

    def judge(scenario: Scenario) -> Outcome:
        rows = scenario.sweep()
        if any(row["status"] != "ok" for row in rows):
            return Outcome("the schedule is infeasible", False, right_direction=False)
        direct, staged = (makespan(where(rows, "schedule.access", access)[0]) for access in ("direct", "staged"))
        gain = direct / staged
        table = pick(rows, "schedule.access", "makespan_cycles", "read_bytes")
        return Outcome(f"{gain:.2f} times the speed", least <= gain <= most, table, gain > 1 if least > 1 else gain < 1)

    scenario = Scenario(program, f"localmem/{name}")
    return assess(claim, scenario, judge, constants, lambda: [program.plot("--kind bars")])


def around(gain: float) -> tuple[float, float]:
    return gain * (1 - MEASUREMENT), gain * (1 + MEASUREMENT)


def nbody(program: Program) -> Check:
    claim = Claim(
        "Reuse does not guarantee a gain: N-body is slower with local memory",
        "{:.2f} to {:.2f} times the speed, on a GTX 580".format(*NBODY_GAINS),
        "inside that range",
        Verdict.REPRODUCED,
        "A Tesla C2050, of the same architecture, stands for the GTX 580.",
    )
    elements = (f"kernel.arrays.{array}.element" for array in ("Own", "Other", "Force"))
    body = Assumed(*elements, name="kernel.arrays.NAME.element", unit="bytes of a body", doubling=True)
    tile = Assumed("schedule.tile.i", "schedule.tile.j", whole=True)
    return lesson(program, "nbody", claim, NBODY_GAINS, [COMPUTE, body, tile])


def transpose(program: Program) -> Check:
    gain = KERNELS["MT"][1]
    claim = Claim(
        "A gain needs no reuse: a transpose is faster with local memory",
        f"{gain} times the speed, on a GTX 580",
        f"{MEASUREMENT:.0%}",
        Verdict.NOT_REPRODUCED,
        "The scenario has a Tesla C1060, which lacks the GTX 580's cache. The same pattern on a C2050, which has one, "
        "is the kernel MT below.",
    )
    return lesson(program, "transpose", claim, around(gain), [Assumed("kernel.loops.i", "kernel.loops.j", whole=True)])


def convolution(program: Program) -> Check:
    claim = Claim(
        "A CPU can gain too: a convolution is faster with local memory",
        f"{CONVOLUTION_GAIN:.2f} times the speed, on a Xeon E5620",
        f"{MEASUREMENT:.0%}",
        Verdict.REPRODUCED,
        "This is weak evidence. Every cost of this CPU is assumed, and was chosen to show one possible cause of the "
        "gain. The same CPU fails on the counts of patterns below.",
    )
    costs = ("lanes.per_transaction", "lanes.copy", "lanes.issue", "lanes.barrier", "scratchpad.per_pass")
    constants = [
        *(Assumed(f"platform.{cost}", unit="cycles") for cost in (*costs, "memory.latency", "bus.per_byte")),
        COMPUTE,
        Assumed("platform.lanes.count", doubling=True),
        *(
            Assumed(f"platform.{size}", unit="bytes", doubling=True)
            for size in ("memory.transaction", "cache.size", "scratchpad.size")
        ),
    ]
    return lesson(program, "convolution", claim, around(CONVOLUTION_GAIN), constants)


def patterns(program: Program, name: str, preset: str, claim: Claim, published: tuple[int, int, int]) -> Check:
    """Leaves the database in NAME.csv."""
    program.run(f"localmem build --set platform.preset={preset} --format csv -o {name}.csv")
    rows = program.rows(f"localmem summary {name}.csv")
    counts = [int(row["patterns"]) for row in rows]
    table = [
        {"pattern": row["verdict"], "published": str(count), "dmatile": row["patterns"], "which": row["maps"]}
        for row, count in zip(rows, published, strict=True)
    ]
    holds = all(abs(ours - theirs) <= PATTERNS_OFF for ours, theirs in zip(counts, published))
    return program.check(claim, Outcome("{} gain, {} lose, {} vary".format(*counts), holds, table))


def databases(program: Program) -> list[Check]:
    card = "A Tesla {}, of the same generation, stands for it. Its preset is fitted to Fang's timings of that Tesla."
    cpu = "This is the convolution's assumed CPU. Its constants are not swept here, since a database takes seconds."
    devices = [
        ("c1060", "tesla-c1060", "GTX 280", (30, 2, 2), Verdict.REPRODUCED, card.format("C1060")),
        ("c2050", "tesla-c2050", "GTX 580", (29, 4, 1), Verdict.NOT_REPRODUCED, card.format("C2050")),
        ("cpu", "scenarios/localmem/convolution.yaml", "Xeon E5620", (4, 25, 5), Verdict.NOT_REPRODUCED, cpu),
    ]
    checks = []
    for name, preset, device, counts, recorded, note in devices:
        claim = Claim(
            f"On a {device}, most of the 34 access patterns always {'gain' if counts[0] > counts[1] else 'lose'}",
            "{} gain, {} lose, {} vary".format(*counts),
            f"{PATTERNS_OFF} patterns in each count",
            recorded,
            note,
        )
        checks.append(patterns(program, name, preset, claim, counts))
    return checks


def predict(program: Program, database: str, kernel: str) -> Row:
    maps, _, before, _ = KERNELS[kernel]
    return program.rows(f"localmem predict {database}.csv --maps {maps} --size 4096 --time {before}ms")[0]


def ratios(program: Program) -> Check:
    ours = {kernel: float(predict(program, "c2050", kernel)["bandwidth_ratio"]) for kernel in KERNELS}
    published = {kernel: figures[1] for kernel, figures in KERNELS.items()}
    claim = Claim(
        "The patterns of four kernels give their gains on a GTX 580",
        ", ".join(f"{kernel} {ratio:.2f}" for kernel, ratio in published.items()),
        f"{MEASUREMENT:.0%} for each",
        Verdict.NOT_REPRODUCED,
        "They are a transpose, successive over-relaxation, a matrix product and an image convolution. The gains come "
        "from the simulated C2050's database, at an assumed size of 4096.",
    )
    outcome = Outcome(
        ", ".join(f"{kernel} {ratio:.2f}" for kernel, ratio in ours.items()),
        all(near(ours[kernel], published[kernel], MEASUREMENT) for kernel in KERNELS),
        [
            {
                "kernel": kernel,
                "published": str(published[kernel]),
                "dmatile": f"{ours[kernel]:.2f}",
                "off by": f"{ours[kernel] / published[kernel] - 1:+.1%}",
            }
            for kernel in KERNELS
        ],
    )
    return program.check(claim, outcome)


def predictions(program: Program) -> Check:
    ours = []
    for kernel, (maps, ratio, _, _) in KERNELS.items():
        lines = "".join(f"{pattern},4096,1,{ratio}\n" for pattern in maps.split(","))
        (program.folder / "published.csv").write_text(f"map,size,direct_gb_per_s,local_gb_per_s\n{lines}")
        ours.append(1000 * float(predict(program, "published", kernel)["predicted_seconds"]))
    published = [figures[3] for figures in KERNELS.values()]
    claim = Claim(
        "A kernel's predicted time is its time without local memory, divided by its gain",
        ", ".join(f"{time:.2f}" for time in published) + " ms",
        f"{ARITHMETIC:.1%}",
        Verdict.INPUT,
        "dmatile is given the published times and gains, and only divides one by the other.",
    )
    holds = all(near(time, theirs, ARITHMETIC) for time, theirs in zip(ours, published))
    return program.check(claim, Outcome(", ".join(f"{time:.2f}" for time in ours) + " ms", holds))


def study(program: Program) -> Study:
    checks = [nbody(program), transpose(program), convolution(program), *databases(program)]
    source = (
        "Jianbin Fang, Ana Lucia Varbanescu and Henk Sips, Quantifying the Performance Impacts of Using Local Memory "
        "for Many-Core Processors (MuCoCoS 2013)."
    )
    return Study("Local memory", source, [*checks, ratios(program), predictions(program)])

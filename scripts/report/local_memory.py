"""Fang, Varbanescu and Sips's study of local memory."""

from report.page import Check, Study
from report.program import Program, makespan, near, pick, where

MEASURED = "data/aristotle/bandwidths.csv"
# The authors' kernels: patterns, bandwidth ratio, and milliseconds without local memory and as they predict with it.
KERNELS = {
    "MT": ("110", 1.18, 10.63, 9.01),
    "SOR": ("508", 0.96, 14.06, 14.64),
    "MM": ("205,302", 2.40, 1897.95, 790.81),
    "IC": ("408", 1.83, 145.56, 79.54),
}


def lesson(program: Program, scenario: str, claim: str, gains: bool) -> Check:
    rows = program.saved(f"sweep scenarios/localmem/{scenario}.yaml")
    direct, staged = (makespan(where(rows, "schedule.access", access)[0]) for access in ("direct", "staged"))
    return program.check(
        claim,
        f"Staged, the kernel runs at {direct / staged:.2f} times its speed with direct access. The sign is checked.",
        (staged < direct) == gains,
        pick(rows, "schedule.access", "makespan_cycles", "read_bytes"),
        [program.plot("--kind bars")],
    )


def database(program: Program, card: str, relative: str, gaining: int) -> Check:
    program.run(f"localmem build --set platform.preset=tesla-{card} --format csv -o {card}.csv")
    summary = program.rows(f"localmem summary {card}.csv")
    count = int(summary[0]["patterns"])
    finding = f"On the Tesla {card.upper()}, of the same generation, {count} always gain."
    if program.has(MEASURED):
        row = program.rows(f"localmem compare {card}.csv {MEASURED} --platform {card}")[-1]
        finding += (
            f" Against Fang's measurements of {row['patterns']} patterns at size {row['size']}, to which the preset "
            f"was fitted, the gains have a rank correlation of {float(row['rank_correlation']):.2f}."
        )
    claim = f"On a GPU most patterns always gain from local memory, but not all: {gaining} of 34 on a {relative}."
    return program.check(claim, finding, 17 < count < 34, summary, [])


def predictions(program: Program) -> Check:
    table = []
    for kernel, (maps, ratio, before, after) in KERNELS.items():
        lines = "".join(f"{pattern},4096,1,{ratio}\n" for pattern in maps.split(","))
        (program.folder / "published.csv").write_text(f"map,size,direct_gb_per_s,local_gb_per_s\n{lines}")
        query = f"--maps {maps} --size 4096 --time {before}ms"
        ours, simulated = (program.rows(f"localmem predict {name}.csv {query}")[0] for name in ("published", "c2050"))
        table.append(
            {
                "kernel": kernel,
                "published ms": str(after),
                "dmatile ms": str(1000 * float(ours["predicted_seconds"])),
                "published ratio (GTX 580)": str(ratio),
                "simulated ratio (C2050)": simulated["bandwidth_ratio"],
            }
        )
    return program.check(
        "A kernel's time with local memory is its time without, divided by the bandwidth ratio of its patterns.",
        "The times come from a database that holds the published ratios. The last column is for comparison only.",
        all(near(float(row["dmatile ms"]), float(row["published ms"]), 1e-3) for row in table),
        table,
        [],
    )


def study(program: Program) -> Study:
    checks = [
        lesson(program, "nbody", "Reuse does not guarantee a gain: N-body loses 12 to 22% on a GTX 580.", False),
        lesson(program, "transpose", "A gain needs no reuse: a transpose gains from the new order of access.", True),
        lesson(program, "convolution", "A CPU can gain too: a convolution is about 1.8 times as fast on a Xeon.", True),
        database(program, "c1060", "GTX 280", 30),
        database(program, "c2050", "GTX 580", 29),
        predictions(program),
    ]
    return Study("Local memory", "Jianbin Fang, Ana Lucia Varbanescu and Henk Sips, MuCoCoS 2013.", checks)

"""Saïdi's thesis on the granularity of DMA transfers."""

from report.page import Check, Study
from report.program import Program, fastest, makespan, near, pick, where

CORES, HEIGHT, SHARING = "schedule.cores", "kernel.params.height", "schedule.sharing"


def transfer_time(program: Program, chip: str, name: str, setup: int, alphas: dict[int, float]) -> Check:
    rows = where(program.saved(f"sweep scenarios/thesis/transfer-time-{chip}.yaml"), "schedule.tile.i", 4096)
    table = []
    for cores, alpha in alphas.items():
        row = where(rows, CORES, cores)[0]
        each = makespan(row) * cores / int(row["tiles"])
        table.append({"cores": str(cores), "published α": str(alpha), "simulated α": str((each - setup) / 16384)})
    return program.check(
        f"On the {name}, a transfer takes I + α(p) cycles for each byte, with I = {setup} and α as in the table.",
        "The simulated time of a 16 KiB transfer gives these α. The preset holds them, so this checks the machine.",
        all(near(float(row["simulated α"]), float(row["published α"]), 1e-3) for row in table),
        table,
        [program.plot("-y step_transfer_cycles")],
    )


def optimum_grows(program: Program) -> Check:
    rows = program.saved("sweep scenarios/thesis/granularity.yaml")
    curves = [where(rows, CORES, cores) for cores in (1, 2, 4, 8)]
    balanced = [where(curve, "regime", "compute")[0] for curve in curves]
    sizes = [int(row["schedule.tile.i"]) for row in balanced]
    loss = max(makespan(row) / makespan(fastest(curve)) - 1 for row, curve in zip(balanced, curves))
    timeline = "run scenarios/thesis/granularity.yaml --set schedule.cores=2 --set kernel.loops.i=3072 --trace"
    return program.check(
        "The best block is the smallest whose computation hides its transfer, and it grows with the number of cores.",
        f"On 1, 2, 4 and 8 cores the smallest such blocks swept have {', '.join(map(str, sizes))} elements. Each is "
        f"within {100 * loss:.2f}% of the fastest, which a ragged last block moves about; the check allows 1%. "
        "The timeline shows double buffering in the computation regime.",
        sizes == sorted(set(sizes)) and loss <= 0.01,
        pick(balanced, CORES, "schedule.tile.i", "makespan_cycles", "step_transfer_cycles", "step_compute_cycles"),
        [program.plot(), program.picture(timeline)],
    )


def flat_or_square(program: Program) -> Check:
    rows = program.saved("sweep scenarios/thesis/flat-or-square.yaml")
    bare, halo = (int(fastest(where(rows, "kernel.params.k", k))[HEIGHT]) for k in (0, 8))
    return program.check(
        "Without shared data the best block is one line high. With a halo it lies between flat and square.",
        f"Of the blocks of 512 elements, the best has a height of {bare} without a halo, and {halo} with one of 8.",
        bare == 1 and 1 < halo <= 512 // halo,
        [],
        [program.plot()],
    )


def block_shape(program: Program) -> Check:
    best = fastest(program.saved("sweep scenarios/thesis/block-shape.yaml"))
    ratio = float(best["step_transfer_cycles"]) / float(best["step_compute_cycles"])
    return program.check(
        "For the mean filter, a good shape is one that has just reached the computation regime.",
        f"The best shape is {best['schedule.tile.i']} × {best['schedule.tile.j']}, where T / C is {ratio:.2f}. "
        "The sides swept are powers of two, so the check allows 0.5 to 1.",
        0.5 <= ratio <= 1,
        [],
        [program.plot(), program.plot("--kind roofline")],
    )


def sharing(program: Program) -> Check:
    rows = program.saved("sweep scenarios/thesis/sharing.yaml")
    curves = [where(rows, "kernel.compute", compute) for compute in (7.5, 30)]
    winners = [fastest(where(curve, "kernel.params.k", k)) for curve in curves for k in (4, 32, 128, 1024)]
    names = sorted({row[SHARING] for row in winners})
    return program.check(
        "Whether replication, exchange or local buffering is the best way to share data depends on the parameters.",
        f"These win somewhere: {', '.join(names)}.",
        len(names) == 3,
        pick(winners, "kernel.compute", "kernel.params.k", SHARING, "makespan_cycles"),
        [program.plot(f"--where kernel.compute={compute} --title 'compute = {compute}'") for compute in (7.5, 30)],
    )


def liberal(program: Program) -> Check:
    rows = program.saved("sweep scenarios/thesis/liberal-or-collaborative.yaml")
    own = where(rows, "schedule.fetch", "liberal")
    best = fastest(own)
    return program.check(
        "On the P2012, more liberal cores can be slower, since the best block no longer fits their share of memory.",
        f"With a halo of 256, {best[CORES]} liberal cores are the fastest, and 16 take "
        f"{makespan(own[-1]) / makespan(best):.2f} times as long. It takes a wide halo.",
        best is not own[-1],
        pick(rows, "schedule.fetch", CORES, "schedule.tile.i", "makespan_cycles", "scratchpad_bytes"),
        [program.plot()],
    )


def measured(program: Program, chip: str) -> Check:
    rows = program.saved(f"validate data/tenstorrent/{chip}.csv")
    ours, formula = (
        sum(abs(float(row[f"{model}_error_percent"])) for row in rows) / len(rows) for model in ("simulator", "paper")
    )
    return program.check(
        "A fixed cost and a contended cost for each byte describe DMA. (The thesis says so of its own two chips.)",
        f"On Tenstorrent's timings of its {chip.title()} chip (CC BY 4.0) that formula is off by {formula:.0f}% in the "
        f"mean, and the simulator by {ours:.1f}% on rows that its preset was fitted to. The check allows 10%.",
        formula <= 10,
        [],
        [program.plot()],
    )


def study(program: Program) -> Study:
    checks = [
        transfer_time(program, "cell", "Cell", 400, {p: 0.22 * p for p in (1, 2, 4, 8)}),
        transfer_time(program, "p2012", "P2012", 240, {1: 0.25, 2: 0.45, 4: 0.65, 8: 1.15, 16: 2.15}),
        *(check(program) for check in (optimum_grows, flat_or_square, block_shape, sharing, liberal)),
        *(measured(program, chip) for chip in ("wormhole", "blackhole") if program.has(f"data/tenstorrent/{chip}.csv")),
    ]
    return Study("DMA granularity", "Selma Saïdi's thesis on optimising DMA transfers (2012).", checks)

"""Saïdi's thesis on the granularity of DMA transfers."""

import math

from report.assumptions import Assumed, Scenario, assess
from report.claims import ARITHMETIC, NOTICEABLE, Check, Claim, Outcome, Study, Verdict, near, slower
from report.program import Program, fastest, makespan, pick, where

CORES, HEIGHT, SHARING, HALO = "schedule.cores", "kernel.params.height", "schedule.sharing", "kernel.params.k"
TILE, WIDTH = "schedule.tile.i", "schedule.tile.j"
CELL_SETUP, CELL_ALPHA = 400, 0.22  # published
ELEMENT = 4  # bytes, in the kernels' presets
HEAVY = 30  # assumed: cycles of computation on an element, as in the scenario of shared data
RAGGED_SHAPE = 0.05  # a shape that does not divide the image wastes part of a row and a column of blocks

COMPUTE = Assumed("kernel.compute", unit="cycles")
PER_LINE = Assumed("platform.dma.per_line", unit="cycles")
LENGTH = Assumed("kernel.loops.i", whole=True)
SIDES = Assumed("kernel.loops.i", "kernel.loops.j", whole=True)


def transfer_time(program: Program, chip: str, name: str, setup: int, alphas: dict[int, float]) -> Check:
    elements = 4096
    rows = where(program.saved(f"sweep scenarios/thesis/transfer-time-{chip}.yaml"), TILE, elements)
    ours = {}
    for cores in alphas:
        row = where(rows, CORES, cores)[0]
        ours[cores] = (makespan(row) * cores / int(row["tiles"]) - setup) / (ELEMENT * elements)
    claim = Claim(
        f"On the {name}, a transfer takes {setup} cycles and α more for each byte",
        f"α = {', '.join(f'{alpha:g}' for alpha in alphas.values())} on {', '.join(map(str, alphas))} cores",
        f"{ARITHMETIC:.1%}",
        Verdict.INPUT,
        f"The preset {chip} holds these values. Reading them back from a simulated transfer says nothing of the chip.",
    )
    outcome = Outcome(
        "α = " + ", ".join(f"{alpha:.3g}" for alpha in ours.values()),
        all(near(ours[cores], alpha, ARITHMETIC) for cores, alpha in alphas.items()),
    )
    return program.check(claim, outcome, program.plot("-y step_transfer_cycles"))


def judge_size(scenario: Scenario) -> Outcome:
    compute = scenario.value("kernel.compute")
    spare = {cores: compute - CELL_ALPHA * cores * ELEMENT for cores in (1, 2, 4, 8)}
    if min(spare.values()) <= 0:
        return Outcome("no block hides its transfer on 8 cores", False)
    formula = {cores: math.ceil(CELL_SETUP / cycles) for cores, cycles in spare.items()}
    rows = scenario.sweep(f"--vary {TILE}=2..8192:x1.1,{','.join(map(str, sorted(set(formula.values()))))}")
    table, losses, knees = [], [], []
    for cores, size in formula.items():
        curve = where(rows, CORES, cores)
        best = makespan(fastest(curve))
        losses.append(makespan(where(curve, TILE, size)[0]) / best - 1)
        # The curve's floor is almost flat, so its very lowest point is an accident of the ragged last block.
        knees.append(min(int(row[TILE]) for row in curve if not slower(makespan(row), best)))
        table.append(
            {
                "cores": str(cores),
                "the formula's block": str(size),
                "the fastest": fastest(curve)[TILE],
                "% slower than the fastest": f"{100 * losses[-1]:.2f}",
                f"smallest block within {NOTICEABLE:.0%}": str(knees[-1]),
            }
        )
    return Outcome(
        f"at most {max(losses):.2%} slower than the fastest; good blocks start at {', '.join(map(str, knees))}",
        max(losses) <= NOTICEABLE and knees == sorted(knees) and knees[0] < knees[-1],
        table,
    )


def block_size(program: Program) -> Check:
    claim = Claim(
        "The best block is the smallest that hides its transfer, and it grows with the cores",
        "a formula for that block; no times",
        f"within {NOTICEABLE:.0%} of the fastest block, and growing from 1 to 8 cores",
        Verdict.REPRODUCED,
        "The formula is I / (ω − α·b), for ω cycles of computation on an element of b bytes. Each curve is almost "
        "flat near its lowest point, which is circled, so the growth is judged where the flat part starts.",
    )
    timeline = "run scenarios/thesis/granularity.yaml --set schedule.cores=2 --set kernel.loops.i=3072 --trace"
    scenario = Scenario(program, "thesis/granularity")
    return assess(claim, scenario, judge_size, [COMPUTE, LENGTH], lambda: [program.plot(), program.picture(timeline)])


def judge_flatness(scenario: Scenario) -> Outcome:
    width = int(scenario.value(HALO))
    rows = scenario.without(HALO).sweep(f"--vary {HALO}=0,{width}")
    bare, halo = (int(fastest(where(rows, HALO, k))[HEIGHT]) for k in (0, width))
    return Outcome(
        f"{bare} × {512 // bare} without a halo, and {halo} × {512 // halo} with one of {width}",
        bare == 1 and 1 < halo < 512 // halo,
    )


def flat_or_square(program: Program) -> Check:
    claim = Claim(
        "The best block is flat, but a halo makes it squarer",
        "one line high without a halo; between flat and square with one",
        "exactly that, among blocks of 512 elements",
        Verdict.REPRODUCED,
    )
    scenario = Scenario(program, "thesis/flat-or-square")
    constants = [PER_LINE, COMPUTE, Assumed(HALO, unit="the halo", whole=True), SIDES]
    return assess(claim, scenario, judge_flatness, constants, lambda: [program.plot()])


def thesis_shape(per_line: float, compute: float, halo: float) -> tuple[int, int] | None:
    """The thesis's height and width on eight cores, rounded up so that computation still hides the transfer."""
    per_element = CELL_ALPHA * 8 * ELEMENT
    psi = compute - per_element
    if psi <= 0:
        return None
    c1 = per_element * halo
    c3 = CELL_SETUP + per_line * halo + c1 * halo
    d = math.sqrt(psi * c3 / (c1 * (c1 + per_line)))
    delta = c1 / psi * (1 + d)
    return math.ceil(delta + c1 / psi / d), math.ceil(delta + per_line / psi * (1 + d))


def judge_shape(scenario: Scenario) -> Outcome:
    shape = thesis_shape(*map(scenario.value, ("platform.dma.per_line", "kernel.compute", HALO)))
    if shape is None:
        return Outcome("no block hides its transfer", False)
    (predicted,) = scenario.changed({TILE: shape[0], WIDTH: shape[1]}).sweep()
    best = fastest(scenario.sweep())
    loss = makespan(predicted) / makespan(best) - 1
    return Outcome(
        f"the formula's {shape[0]} × {shape[1]} takes {1 + loss:.3f} times as long as the fastest swept, "
        f"{best[TILE]} × {best[WIDTH]}",
        loss <= RAGGED_SHAPE,
    )


def block_shape(program: Program) -> Check:
    claim = Claim(
        "The predicted shape of block performs well on a mean filter",
        "a formula for the shape; no times",
        f"within {RAGGED_SHAPE:.0%} of the fastest shape whose sides are powers of two",
        Verdict.REPRODUCED,
        "The slides use terms in the formula that their text does not define. Those are derived.",
    )
    scenario = Scenario(program, "thesis/block-shape")
    return assess(claim, scenario, judge_shape, [PER_LINE, COMPUTE], lambda: [program.plot()])


def judge_sharing(scenario: Scenario) -> Outcome:
    # The scenario sweeps a light computation and a heavy one, which hides any transfer.
    computes = f"{scenario.value('kernel.compute'):g},{HEAVY}"
    rows = scenario.without("kernel.compute").sweep(f"--vary kernel.compute={computes}")
    wins: dict[tuple[str, str], list[str]] = {}
    for compute, halo in dict.fromkeys((row["kernel.compute"], row[HALO]) for row in rows):
        winner = fastest(where(where(rows, "kernel.compute", compute), HALO, halo))[SHARING]
        wins.setdefault((compute, winner), []).append(halo)
    winners = sorted({winner for _, winner in wins})
    table = [{"compute": key[0], "fastest": key[1], "with halos of": ", ".join(halos)} for key, halos in wins.items()]
    return Outcome(f"{len(winners)} of the 3 win somewhere: {', '.join(winners)}", len(winners) == 3, table)


def sharing(program: Program) -> Check:
    claim = Claim(
        "The best way to share data depends on the parameters",
        "three ways are compared; no times",
        "each is the fastest somewhere in the sweep",
        Verdict.REPRODUCED,
    )
    constants = [
        Assumed("platform.core.copy_per_byte", unit="cycles"),
        Assumed("platform.network.synchronisation", unit="cycles"),
        Assumed("kernel.compute", unit="cycles, the lighter of the two"),
        LENGTH,
    ]

    scenario = Scenario(program, "thesis/sharing")
    computes = (scenario.value("kernel.compute"), HEAVY)

    def figures() -> list[str]:
        return [program.plot(f"--where kernel.compute={each:g} --title 'compute = {each:g}'") for each in computes]

    return assess(claim, scenario, judge_sharing, constants, figures)


def judge_liberal(scenario: Scenario) -> Outcome:
    rows = scenario.sweep("--set schedule.fetch=liberal")
    best, most = fastest(rows[:-1]), rows[-1]
    return Outcome(
        f"{most[CORES]} cores take {makespan(most) / makespan(best):.2f} times as long as {best[CORES]}",
        # Cores that cannot run at all are not the slowdown that was published.
        most["status"] == "ok" and slower(makespan(most), makespan(best)),
        pick(rows, CORES, TILE, "makespan_cycles", "scratchpad_bytes"),
    )


def liberal(program: Program) -> Check:
    claim = Claim(
        "On the P2012, more cores can be slower if each fetches for itself",
        "a slowdown; no size",
        f"16 cores are over {NOTICEABLE:.0%} slower than fewer",
        Verdict.REPRODUCED,
        "The thesis calls this liberal fetching, and blames the smaller buffers. Here it also takes a wide halo, "
        "which the thesis does not mention.",
    )
    scenario = Scenario(program, "thesis/liberal-or-collaborative")
    constants = [Assumed(HALO, unit="the halo", whole=True), COMPUTE, LENGTH]
    return assess(claim, scenario, judge_liberal, constants, lambda: [program.plot()])


def study(program: Program) -> Study:
    checks = [
        transfer_time(program, "cell", "Cell", CELL_SETUP, {p: CELL_ALPHA * p for p in (1, 2, 4, 8)}),
        transfer_time(program, "p2012", "P2012", 240, {1: 0.25, 2: 0.45, 4: 0.65, 8: 1.15, 16: 2.15}),
        *(check(program) for check in (block_size, flat_or_square, block_shape, sharing, liberal)),
    ]
    source = "Selma Saïdi, Optimizing DMA Data Transfers for Embedded Multi-Cores (thesis, 2012)."
    return Study("DMA granularity", source, checks)

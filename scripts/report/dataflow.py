"""Mencer and Gaydadjiev's estimates of dataflow engines."""

from report.assumptions import Assumed, Scenario, assess
from report.claims import ARITHMETIC, Check, Claim, Outcome, Study, Verdict, near
from report.program import Program, pick

COLUMNS = ("phase", "pipes", "compute_seconds", "pcie_seconds", "lmem_seconds", "bottleneck", "simulated_seconds")
CPU_SECONDS = 85  # published, for one step of the N-body problem


def nbody(program: Program, option: int, published: float) -> Check:
    def judge(scenario: Scenario) -> Outcome:
        rows = program.rows(f"estimate {scenario.arguments}")
        # The column `speedup` is the lecture's own formula, so only the simulated time can disagree with it.
        speedup = CPU_SECONDS / float(rows[-1]["simulated_seconds"])
        return Outcome(f"{speedup:.1f} times", near(speedup, published, ARITHMETIC), pick(rows, *COLUMNS))

    claim = Claim(
        f"Option {option} of the N-body design is much faster than the CPU",
        f"{published} times",
        f"{ARITHMETIC:.1%}",
        Verdict.REPRODUCED,
        "The lecture's figure is an estimate, and not a measurement. dmatile simulates the same design, with one "
        "tick for each pair of particles (derived).",
    )
    scenario = Scenario(program, f"dataflow/nbody-option-{option}")
    return assess(claim, scenario, judge, [Assumed("engine.pcie", unit="bytes a second")])


def exercise(program: Program, number: int, milliseconds: float, constants: list[Assumed]) -> Check:
    def judge(scenario: Scenario) -> Outcome:
        rows = program.rows(f"estimate {scenario.arguments}")
        simulated = 1000 * float(rows[-1]["simulated_seconds"])
        return Outcome(f"{simulated:,.4g} ms", near(simulated, milliseconds, ARITHMETIC), pick(rows, *COLUMNS))

    claim = Claim(
        f"In exercise {number}, the slowest resource sets the time",
        f"a method, which gives {milliseconds:,} ms (derived)",
        f"{ARITHMETIC:.1%}",
        Verdict.REPRODUCED,
        "The lecture gives no answers. This compares its method with a simulation of the streams.",
    )
    return assess(claim, Scenario(program, f"dataflow/exercise-{number}"), judge, constants)


def study(program: Program) -> Study:
    checks = [
        nbody(program, 3, 55.1),
        nbody(program, 4, 58.8),
        exercise(program, 1, 1767, []),
        exercise(program, 2, 5.28, []),
        exercise(program, 3, 10, [Assumed("params.value_bytes", whole=True)]),
    ]
    source = "Oskar Mencer and Georgi Gaydadjiev, Estimating and Implementing DFEs (a lecture at Imperial College)."
    return Study("Dataflow engines", source, checks)

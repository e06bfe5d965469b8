"""How good and how quick `dmatile tune` is at real sizes.

    tuner.py FIRST_SEED COUNT [EFFORT]

Each winner is compared with a simulated grid of round tiles and, given EFFORT, with a search of that much effort.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from side_by_side import DMATILE, print_header, print_row, rows, timed
from tuning_problems import Problem, problem

# A round tile is not simulated if by its bound it can at best tie with the winner, or if it is predicted far behind.
TIE, WIDEST_LAG = 1.003, 1.25


@dataclass
class Tuned:
    cycles: float
    seconds: float
    megabytes: float


def tune(scenario: Path, effort: int) -> Tuned:
    command = [DMATILE, "tune", str(scenario), "--format", "csv", "--effort", str(effort)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        usage = os.wait4(process.pid, 0)[2]
    return Tuned(float(rows(output)[0]["makespan_cycles"]), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def round_points(task: Problem) -> list[dict[str, object]]:
    """Powers of two and whole loops, on all cores with two buffers, in each way of dealing that a person would try."""
    kernel, platform = task.scenario["kernel"], task.scenario["platform"]
    trips = {loop: kernel["loops"]["i"] if count == "0..i" else count for loop, count in kernel["loops"].items()}
    sizes = []
    for loop, count in trips.items():
        least = max(kernel.get("multiple", {}).get(loop, 1), 8 if count > 256 else count if count <= 5 else 1)
        sizes.append([size for size in (1 << power for power in range(15)) if least <= size < count] + [count])
    ways: list[dict[str, object]] = [{}]
    if "cluster" in platform:
        ways.append({"schedule.fetch": "collaborative"})
    if task.chip.unit > 1 and "0..i" not in kernel["loops"].values() and {"i", "j"} <= set(trips):
        ways.append({"schedule.grid.i": task.chip.cores // 8, "schedule.grid.j": 8, "schedule.multicast": "true"})
    keys = [f"schedule.tile.{loop}" for loop in trips]
    return [{**dict(zip(keys, tile)), **way} for tile in itertools.product(*sizes) for way in ways]


def sweep(scenario: Path, points: list[dict[str, object]], *options: str) -> list[dict[str, str]]:
    keys = sorted({key for point in points for key in point})
    listed = scenario.with_suffix(".csv")
    listed.write_text("\n".join([",".join(keys)] + [",".join(str(p.get(key, "")) for key in keys) for p in points]))
    return rows(timed(DMATILE, "sweep", scenario, "--points", listed, *options).output)


def best_round(task: Problem, scenario: Path, ceiling: float) -> float:
    """The least makespan of a round tile, or `ceiling` if none is below that."""
    points = round_points(task)
    hopeful = [
        point
        for point, row in zip(points, sweep(scenario, points, "--analytic"))
        if row["status"] == "ok"
        and float(row["bound_cycles"]) * TIE < ceiling
        and float(row["predicted_cycles"]) < ceiling * WIDEST_LAG
    ]
    simulated = sweep(scenario, hopeful, "--tolerance", "0.1%") if hopeful else []
    return min([ceiling] + [float(row["makespan_cycles"]) for row in simulated])


def main(first: int, count: int, effort: int = 0) -> None:
    print_header("seed", "kind", "platform", "cycles", "behind round tiles", "behind more effort", "seconds", "MB")
    behind_round, behind_effort = [], []
    with tempfile.TemporaryDirectory() as folder:
        files = {seed: Path(folder, f"{seed}.yaml") for seed in range(first, first + count)}
        for seed, scenario in files.items():
            scenario.write_text(json.dumps(problem(seed).scenario))
        # A child's peak memory includes this script's, so all are timed before the sweeps make that large.
        tuned = [tune(scenario, 1) for scenario in files.values()]
        for (seed, scenario), usual in zip(files.items(), tuned):
            task = problem(seed)
            behind_round.append(usual.cycles / best_round(task, scenario, usual.cycles) - 1)
            behind_effort.append(max(0, usual.cycles / tune(scenario, effort).cycles - 1) if effort else 0)
            lags = f"{behind_round[-1]:.2%}", f"{behind_effort[-1]:.2%}" if effort else ""
            costs = f"{usual.seconds:.2f}", f"{usual.megabytes:.0f}"
            print_row(seed, task.kind, task.chip.name, f"{usual.cycles:,.0f}", *lags, *costs)
    seconds = [run.seconds for run in tuned]
    print(f"\nBehind round tiles by at most {max(behind_round):.2%}.")
    if effort:
        close = sum(lag <= 0.01 for lag in behind_effort)
        print(f"Within 1% of {effort} times the effort on {close} of {count}; at most {max(behind_effort):.2%} behind.")
    print(f"CPU time: {statistics.median(seconds):.2f} s in the median, and {max(seconds):.2f} s at most.")
    print(f"Memory: at most {max(run.megabytes for run in tuned):.0f} MB.")


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:]))

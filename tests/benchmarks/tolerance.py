#!/usr/bin/env python3
"""Measures the true error of --tolerance on seeded random runs with staggered starts.

Usage: tolerance.py [RUNS]
"""

import csv
import math
import random
import statistics
import sys
import tempfile
from pathlib import Path

from side_by_side import DMATILE, print_header, print_row, rows, timed

STEPS = 400_000


def draw_point(draw: random.Random) -> dict[str, object]:
    def between(low: float, high: float) -> float:
        return round(math.exp(draw.uniform(math.log(low), math.log(high))), 3)

    cores, tile, kernel = round(between(2, 64)), round(between(16, 1024)), draw.choice(["vop", "vadd", "stencil"])
    columns = draw.randint(3, 30) if kernel == "stencil" else 1
    flat = kernel != "stencil"
    return {
        "platform.preset": draw.choice(["cell", "p2012"]),
        "platform.cores": cores,
        "platform.scratchpad.size": "1GiB",
        "platform.host.launch": between(1, 2000),
        "platform.dma.per_line": 20,
        "platform.dma.channels": draw.choice([1, 2]),
        "platform.bus.duplex": draw.choice(["full", "half"]),
        "kernel.preset": kernel,
        "kernel.loops.i": STEPS * tile + draw.randrange(tile) if flat else STEPS // columns * 4,
        "kernel.loops.j": "" if flat else columns * tile - draw.randrange(tile),
        "kernel.compute": between(0.1 * cores, 2 * cores),
        "schedule.tile.i": tile if flat else 4,
        "schedule.tile.j": "" if flat else tile,
        "schedule.buffers": draw.randint(1, 4),
    }


def main(runs: int, points: Path) -> None:
    draw = random.Random(1)
    drawn = [draw_point(draw) for _ in range(runs)]
    with points.open("w", newline="") as file:
        writer = csv.DictWriter(file, drawn[0].keys())
        writer.writeheader()
        writer.writerows(drawn)
    exact = rows(timed(DMATILE, "sweep", "--points", points).output)
    print_header("tolerance", "runs extrapolated", "median error", "90th percentile", "worst", "beyond the tolerance")
    for percent in (0.1, 1):
        estimates = rows(timed(DMATILE, "sweep", "--points", points, "--tolerance", f"{percent}%").output)
        errors = [
            100 * abs(float(estimate["makespan_cycles"]) / float(truth["makespan_cycles"]) - 1)
            for estimate, truth in zip(estimates, exact)
            if estimate["accuracy"] == "extrapolated"
        ]
        summary = (statistics.median(errors), statistics.quantiles(errors, n=10)[-1], max(errors))
        print_row(
            f"{percent}%",
            f"{len(errors)} of {runs}",
            *(f"{error:.2g}%" for error in summary),
            sum(error > percent for error in errors),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 150, Path(scratch) / "points.csv")

#!/usr/bin/env python3
"""Measures the true error of --tolerance on seeded random runs whose cores are out of phase, or wait.

Usage: tolerance.py [RUNS]
"""

import csv
import math
import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Callable

from side_by_side import DMATILE, print_header, print_row, rows, timed

STEPS = 400_000


def between(draw: random.Random, low: float, high: float) -> float:
    return round(math.exp(draw.uniform(math.log(low), math.log(high))), 3)


def draw_nest(draw: random.Random, kernel: str, tile: int) -> dict[str, tuple[int, int]]:
    """Each loop's trips and tile. Every loop is ragged, and rows range from a few tiles to a large part of a share."""

    def cut(tiles: float, size: int) -> tuple[int, int]:
        return max(1, round(tiles)) * size - draw.randrange(size), size

    if kernel == "stencil":
        columns = between(draw, 3, 3000)
        return {"i": cut(STEPS / columns, 4), "j": cut(columns, tile)}
    if kernel == "gemm":
        columns, depth, side = between(draw, 5, 200), between(draw, 5, 200), round(math.sqrt(tile))
        return {"i": cut(STEPS / columns / depth, side), "j": cut(columns, side), "k": cut(depth, side)}
    return {"i": cut(STEPS, tile)}


def draw_point(draw: random.Random) -> dict[str, object]:
    cores, tile = round(between(draw, 2, 64)), round(between(draw, 16, 1024))
    kernel = draw.choice(["vop", "vadd", "stencil", "gemm"])
    nest = draw_nest(draw, kernel, tile)
    return {
        "platform.preset": draw.choice(["cell", "p2012"]),
        "platform.cores": cores,
        "platform.scratchpad.size": "1GiB",
        "platform.host.launch": between(draw, 1, 2000) if len(nest) == 1 or draw.random() < 0.5 else 0,
        "platform.dma.per_line": 20,
        "platform.dma.channels": draw.choice([1, 2]),
        "platform.bus.duplex": draw.choice(["full", "half"]),
        "kernel.preset": kernel,
        "kernel.compute": between(draw, 0.1 * cores, 2 * cores) / (nest["k"][1] if "k" in nest else 1),
        "schedule.buffers": draw.randint(1, 4),
        **{f"kernel.loops.{loop}": nest[loop][0] if loop in nest else "" for loop in "ijk"},
        **{f"schedule.tile.{loop}": nest[loop][1] if loop in nest else "" for loop in "ijk"},
    }


def draw_wavefront(draw: random.Random) -> dict[str, object]:
    """Gauss-Seidel on a grid of cores, for many time steps or for one over many rows."""
    cores, width = round(between(draw, 2, 64)), round(between(draw, 16, 256))
    columns = cores * draw.randint(1, 3)
    times = draw.choice([1, round(between(draw, 64, 500))])
    height = max(2, STEPS // 2 // columns // times)
    return {
        "platform.preset": draw.choice(["cell", "wormhole"]),
        "platform.cores": 64,
        "platform.dma.per_line": 20,
        "kernel.loops": f"{{{f't: {times}, ' if times > 1 else ''}i: 1..{8 * height - draw.randrange(8)}, "
        f"j: 1..{width * columns - draw.randrange(width)}}}",
        "kernel.arrays.A": "{element: 4, read: [[i-1, j], [i+1, j], [i, j-1], [i, j+1]], write: [i, j]}",
        "kernel.compute": between(draw, 0.1 * cores, 2 * cores),
        "schedule.buffers": draw.randint(1, 4),
        "schedule.grid.j": cores,
        "schedule.tile": f"{{{'t: 1, ' if times > 1 else ''}i: 8, j: {width}}}",
    }


def compare(draw_one: Callable[[random.Random], dict[str, object]], seed: int, runs: int, points: Path) -> None:
    draw = random.Random(seed)
    drawn = [draw_one(draw) for _ in range(runs)]
    with points.open("w", newline="") as file:
        writer = csv.DictWriter(file, drawn[0].keys())
        writer.writeheader()
        writer.writerows(drawn)
    exact = rows(timed(DMATILE, "sweep", "--points", points).output)
    model = [abs(float(row["error_percent"])) for row in exact]
    print(
        f"\nThe prediction's error: median {statistics.median(model):.1f}%, "
        f"90th percentile {statistics.quantiles(model, n=10)[-1]:.0f}%, worst {max(model):.0f}%\n"
    )
    print_header(
        "tolerance",
        "runs extrapolated",
        "median error",
        "90th percentile",
        "worst",
        "beyond the tolerance",
        "outside the interval",
    )
    for percent in (0.1, 1):
        estimates = rows(timed(DMATILE, "sweep", "--points", points, "--tolerance", f"{percent}%").output)
        pairs = [
            (estimate, abs(float(estimate["makespan_cycles"]) - float(truth["makespan_cycles"])), truth)
            for estimate, truth in zip(estimates, exact)
            if estimate["accuracy"] == "extrapolated"
        ]
        errors = [100 * miss / float(truth["makespan_cycles"]) for _, miss, truth in pairs]
        summary = (statistics.median(errors), statistics.quantiles(errors, n=10)[-1], max(errors))
        print_row(
            f"{percent}%",
            f"{len(errors)} of {runs}",
            *(f"{error:.2g}%" for error in summary),
            sum(error > percent for error in errors),
            sum(miss > float(estimate["makespan_margin_cycles"] or "inf") for estimate, miss, _ in pairs),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for family, seed in ((draw_point, 7), (draw_wavefront, 8)):
            compare(family, seed, int(sys.argv[1]) if len(sys.argv) > 1 else 150, Path(scratch) / "points.csv")

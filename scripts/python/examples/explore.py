#!/usr/bin/env python3
"""Explores cores, scratchpad and bandwidth for a mix of kernels, and draws the front of time against energy.

Usage: explore.py FIGURE.pdf

The chip is imaginary, and all of its costs are assumed. Each kernel is tuned anew for each design.
"""

import sys

import matplotlib.pyplot as pyplot
import pandas

import dmatile

CORES, SCRATCHPAD, BANDWIDTH = "platform.cores", "platform.scratchpad.size", "platform.bus.per_byte"
DESIGN = [CORES, SCRATCHPAD, BANDWIDTH]
CHOICES = {CORES: [4, 16, 64], SCRATCHPAD: ["2KiB", "16KiB", "128KiB"], BANDWIDTH: ["4GB/s", "16GB/s", "64GB/s"]}

PLATFORM = {
    "clock": "1GHz",
    "dma": {"setup": 100, "per_line": 4},
    "energy": {"per_iteration": "2pJ", "off_chip_per_byte": "20pJ", "per_command": "200pJ"},
}

# Each kernel, after how often the application runs it.
MIX = [
    (1, {"preset": "gemm", "loops": {"i": 512, "j": 512, "k": 512}, "compute": 0.5}),
    (10, {"preset": "stencil", "params": {"k": 2}, "loops": {"i": 1080, "j": 1920}, "compute": 4}),
    (20, {"preset": "vadd", "loops": {"i": 1_000_000}, "compute": 1}),
]


def static_watts(designs: pandas.DataFrame) -> pandas.Series:
    """More hardware draws more power, even while it waits. The wires between the parts grow faster than the parts."""
    cores = 0.002 * designs[CORES] ** 1.5 + 1e-7 * designs[CORES] * designs[SCRATCHPAD]
    return 0.02 + cores + 0.005 * (designs[BANDWIDTH] / 1e9) ** 1.5


def explore() -> pandas.DataFrame:
    """The whole mix's seconds and joules on each design that can run all of it."""
    schedule = {"tile": "auto", "buffers": "auto"}
    totals = []
    for repeats, kernel in MIX:
        rows = dmatile.sweep({"platform": PLATFORM, "kernel": kernel, "schedule": schedule}, vary=CHOICES)
        totals.append(repeats * rows.set_index(DESIGN)[["makespan_seconds", "energy_joules"]])
    designs = sum(totals[1:], totals[0]).dropna().reset_index()
    designs["energy_joules"] += static_watts(designs) * designs["makespan_seconds"]
    return designs


def pareto_front(designs: pandas.DataFrame) -> pandas.DataFrame:
    """The designs that need less energy than every faster one."""
    ordered = designs.sort_values(["makespan_seconds", "energy_joules"])
    return ordered[ordered["energy_joules"] < ordered["energy_joules"].cummin().shift(fill_value=float("inf"))]


def draw(designs: pandas.DataFrame, front: pandas.DataFrame, path: str) -> None:
    pyplot.rc("font", size=8)
    figure, axes = pyplot.subplots(figsize=(3.5, 3.2), layout="constrained")
    axes.semilogx(1e3 * designs["makespan_seconds"], 1e3 * designs["energy_joules"], ".", color="0.7")
    axes.step(1e3 * front["makespan_seconds"], 1e3 * front["energy_joules"], where="post", color="0.3", linewidth=1)
    for (_, design), mark in zip(front.iterrows(), "osD^v<>Ph*" * len(front)):
        name = f"{design[CORES]:.0f} cores, {design[SCRATCHPAD] / 1024:.0f} KiB, {design[BANDWIDTH] / 1e9:.0f} GB/s"
        axes.plot(1e3 * design["makespan_seconds"], 1e3 * design["energy_joules"], mark, markersize=4, label=name)
    axes.set(xlabel="time (ms)", ylabel="energy (mJ)")
    axes.legend(frameon=False)
    figure.savefig(path)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    designs = explore()
    front = pareto_front(designs)
    print(front.to_string(index=False))
    draw(designs, front, sys.argv[1])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures how often the 95% intervals of `dmatile calibrate` hold the truth, and how long it takes.

Usage: tests/benchmarks/calibration.py [TRIALS]

Each trial draws a chip, simulates the points of `dmatile probes` on it, adds 2% noise, and fits a dozen values
from a scenario that holds none of them. Odd trials have staggered starts. Exits 1 if a target is missed.
"""

import csv
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from side_by_side import DMATILE, rows, timed

NOISE = 0.02
LEAST_COVERAGE = 0.9
MOST_SECONDS = 30
TABLE = "platform.bus.per_byte"
TYPICAL = {
    "platform.dma.issue": 30,
    "platform.dma.get.setup": 100,
    "platform.dma.put.setup": 150,
    "platform.dma.get.latency": 400,
    "platform.dma.put.latency": 300,
    "platform.dma.per_line": 10,
    "platform.dma.per_byte": 0.25,
    "platform.core.overhead": 80,
    "platform.host.launch": 40,
}
CHIP = ["--set", "platform.cores=16", "--set", "platform.scratchpad.size=256KiB"]


def dmatile(*words: str) -> str:
    return timed(DMATILE, *words).output


def draw_truth(generator: random.Random, staggered: bool) -> dict[str, float]:
    truth = {key: value * 2 ** generator.uniform(-1, 1) for key, value in TYPICAL.items()}
    truth["platform.host.launch"] *= staggered
    per_byte = 0.08 * 2 ** generator.uniform(-1, 1)
    for transfers in (1, 8, 16):
        truth[f"{TABLE}[{transfers}]"] = transfers * per_byte
        per_byte *= generator.uniform(0.8, 1.2)
    return truth


def settings_of(truth: dict[str, float]) -> list[str]:
    table = ", ".join(f"{transfers}: {truth[f'{TABLE}[{transfers}]']}" for transfers in (1, 8, 16))
    assignments = [f"{key}={truth[key]}" for key in TYPICAL] + [f"{TABLE}={{{table}}}"]
    return [word for assignment in assignments for word in ("--set", assignment)]


def write_measurements(path: Path, truth: dict[str, float], generator: random.Random) -> int:
    path.write_text(dmatile("probes", "--cores", "16", "--scratchpad", "256KiB"))
    columns = path.read_text().splitlines()[0].split(",")
    points = rows(dmatile("sweep", "--points", str(path), *CHIP, *settings_of(truth)))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        for row in points:
            writer.writerow(row | {"measured_cycles": float(row["makespan_cycles"]) * generator.gauss(1, NOISE)})
    return len(points)


def main() -> int:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    held: dict[str, list[bool]] = {}
    longest = 0.0
    for seed in range(trials):
        generator = random.Random(seed)
        truth = draw_truth(generator, staggered=seed % 2 == 1)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "measured.csv"
            count = write_measurements(path, truth, generator)
            started = time.monotonic()
            report = dmatile(
                "calibrate",
                str(path),
                *CHIP,
                "--set",
                f"{TABLE}={{1: 1, 8: 8, 16: 16}}",
                "--fit",
                ",".join([*TYPICAL, TABLE]),
                "--format",
                "json",
            )
            longest = max(longest, time.monotonic() - started)
        values = json.loads(report)
        missed = []
        for value in values:
            true = truth[value["key"]]
            inside = value["low"] <= true and (value["high"] is None or true <= value["high"])
            held.setdefault(value["key"], []).append(inside)
            missed += [] if inside else [value["key"]]
        print(
            f"trial {seed}: {count} rows, error {values[0]['training_error_percent']:.2f}%, missed {missed}", flush=True
        )
    for key, outcomes in held.items():
        print(f"{key:32} {sum(outcomes)} of {len(outcomes)}")
    coverage = sum(map(sum, held.values())) / sum(map(len, held.values()))
    print(f"coverage {coverage:.1%}; the longest calibration took {longest:.1f} s")
    return int(coverage < LEAST_COVERAGE or longest > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times the simulator beside a SystemC model and a textbook SimGrid model of the same pipeline.

Usage: machine.py [PEERS_FOLDER]
The folder holds systemc_model.cpp and simgrid_model.c. Each takes CORES TILES_PER_CORE TILE_BYTES CYCLES_PER_TILE SETUP
PER_BYTE LAUNCH and prints the makespan. Rows whose peer cannot be built are skipped.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from side_by_side import DMATILE, ROOT, Timed, print_header, print_row, rows, timed

SETUP, PER_BYTE, LAUNCH = 400, 0.22, 137


@dataclass
class Pipeline:
    """The vop kernel on 4-byte elements. These defaults wait for the bus in lockstep, and from 16 cores on anyway."""

    cores: int
    tiles: int
    launch: float = 0
    tile: int = 64
    compute: float = 10

    def peer_arguments(self) -> list[object]:
        return [
            self.cores,
            self.tiles // self.cores,
            4 * self.tile,
            self.compute * self.tile,
            SETUP,
            PER_BYTE,
            self.launch,
        ]

    def yaml(self) -> str:
        elements = self.tiles // self.cores * self.cores * self.tile
        return (
            f"platform: {{preset: cell, cores: {self.cores}, host: {{launch: {self.launch}}}}}\n"
            f"kernel: {{preset: vop, loops: {{i: {elements}}}, compute: {self.compute}}}\n"
            f"schedule: {{tile: {{i: {self.tile}}}}}\n"
        )


def build_peer(compiler: str, source: Path, library: str, folder: Path) -> Path | None:
    program = folder / source.stem
    if (
        source.exists()
        and subprocess.run([compiler, "-O2", source, library, "-o", program], check=False).returncode == 0
    ):
        return program
    print(f"Skipping the rows of {source.name}, which is absent or does not build.", file=sys.stderr)
    return None


def run_dmatile(folder: Path, yaml: str, *options: str, repeats: int = 3) -> tuple[Timed, float]:
    """Times the default, text report, which also spreads the starts; the makespan is read from it in whole cycles."""
    scenario = folder / "scenario.yaml"
    scenario.write_text(yaml)
    run = timed(DMATILE, "run", scenario, *options, repeats=repeats)
    line = next(line for line in run.output.splitlines() if line.startswith("Simulated"))
    return run, float(line.split()[1].replace(",", ""))


def report(work: str, peer: str, theirs: float, ours: float, target: str, difference: float) -> None:
    print_row(work, peer, f"{theirs:.3g}", f"{ours:.3g}", f"{theirs / ours:.3g}×", target, f"{difference:.0e}")


def compare(folder: Path, work: str, pipeline: Pipeline, peer: Path, target: str, *options: str) -> None:
    theirs = timed(peer, *pipeline.peer_arguments())
    ours, makespan = run_dmatile(folder, pipeline.yaml(), *options)
    difference = abs(makespan / float(theirs.output.split()[-1]) - 1)
    name = "SystemC" if "systemc" in peer.name else "textbook SimGrid"
    report(work, name, theirs.seconds, ours.seconds, target, difference)


def compare_sweep(folder: Path, systemc: Path) -> None:
    """The peer takes whole tiles only, so the makespans are compared where the tiles divide evenly."""
    elements, scenario = 2**20, folder / "sweep.yaml"
    scenario.write_text(Pipeline(8, elements, tile=1).yaml())
    ours = timed(
        DMATILE, "sweep", scenario, "--vary", "schedule.cores=1..8", "--vary", "schedule.tile.i=1..1250", repeats=3
    )
    theirs, difference = 0.0, 0.0
    for row in rows(ours.output):
        cores, tile = int(row["schedule.cores"]), int(row["schedule.tile.i"])
        run = timed(systemc, *Pipeline(cores, elements // tile, tile=tile).peer_arguments())
        theirs += run.seconds
        if elements % (cores * tile) == 0:
            difference = max(difference, abs(float(row["makespan_cycles"]) / float(run.output.split()[-1]) - 1))
    report("sweep of 10,000 points", "SystemC", theirs, ours.seconds, "10×", difference)


def compare_grid(folder: Path, work: str, kernel: str, tile: str) -> None:
    yaml = (
        f"platform: {{preset: cell, cores: 16, dma: {{per_line: 50}}}}\nkernel: {kernel}\nschedule: {{tile: {tile}}}\n"
    )
    every, expected = run_dmatile(folder, yaml, "--every-event", repeats=1)
    ours, makespan = run_dmatile(folder, yaml)
    report(work, "`--every-event`", every.seconds, ours.seconds, "50×", abs(makespan / expected - 1))


def main(peers: Path, folder: Path) -> None:
    systemc = build_peer("g++", peers / "systemc_model.cpp", "-lsystemc", folder)
    simgrid = build_peer("gcc", peers / "simgrid_model.c", "-lsimgrid", folder)
    print_header("work", "peer", "peer, s", "dmatile, s", "ratio", "target", "makespans differ by")
    if systemc:
        compare(folder, "10^7 tiles, 8 cores in lockstep", Pipeline(8, 10**7), systemc, "100×")
        # With this little computation, 8 staggered cores wait for the bus too, and never become periodic.
        for cores in (8, 64, 1024):
            pipeline = Pipeline(cores, 2 * 10**6, LAUNCH, tile=256, compute=1)
            compare(folder, f"2 × 10^6 tiles, {cores} staggered cores", pipeline, systemc, "2×")
        for cores in (8, 64, 1024):
            pipeline = Pipeline(cores, 10**7, LAUNCH, tile=256, compute=1)
            compare(
                folder,
                f"10^7 tiles, {cores} staggered cores, `--tolerance 0.1%`",
                pipeline,
                systemc,
                "10×",
                "--tolerance",
                "0.1%",
            )
        compare_sweep(folder, systemc)
    for cores, tiles, target in ((8, 10**6, "2×"), (64, 4 * 10**5, "4×"), (1024, 2 * 10**5, "40×")):
        for peer, goal in ((simgrid, target), (systemc, "none")):
            if peer:
                compare(
                    folder,
                    f"`--every-event`, {cores} staggered cores",
                    Pipeline(cores, tiles, LAUNCH),
                    peer,
                    goal,
                    "--every-event",
                )
    gemm = "{preset: gemm, loops: {i: 4096, j: 4096, k: 4096}, compute: 0.25}"
    compare_grid(folder, "4096³ `gemm` in 32³ tiles, 16 cores", gemm, "{i: 32, j: 32, k: 32}")
    stencil = "{preset: stencil, params: {k: 2}, loops: {i: 65536, j: 65536}, compute: 9}"
    compare_grid(folder, "65,536² `stencil` in 32 × 50 tiles, 16 cores", stencil, "{i: 32, j: 50}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT.parent / "shared" / "peers", Path(scratch))

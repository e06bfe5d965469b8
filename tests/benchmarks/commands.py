#!/usr/bin/env python3
"""Times every command on inputs of odd sizes, on a made-up platform of 12 cores, and on one example."""

import csv
import os
import random
import shlex
import tempfile
from pathlib import Path

from side_by_side import DMATILE, ROOT, print_header, print_row, rows, timed

CHIP = "{cores: 12, scratchpad: {size: 192KiB}, dma: {setup: 310, per_line: 14, latency: 90}, bus: {per_byte: 0.09}}"
SKEWED = "arrays: {I: {element: 4, read: [i+j, j]}, O: {element: 4, write: [i, j]}}"
TRIANGULAR = "arrays: {A: {element: 8, read: [i, j]}, X: {element: 8, read: [j]}, Y: {element: 8, write: [i]}}"
KERNELS = {
    "fir": ("preset: fir, params: {k: 15}, loops: {i: 70001}, compute: 5", "i: 700"),
    "stencil": ("preset: stencil, params: {k: 2}, loops: {i: 30011, j: 20021}, compute: 7", "i: 24, j: 40"),
    "gemm": ("preset: gemm, loops: {i: 3001, j: 2503, k: 3509}, compute: 0.3", "i: 24, j: 24, k: 24"),
    "skew": (f"loops: {{i: 5000, j: 5000}}, {SKEWED}, compute: 9", "i: 16, j: 16"),
    "triangle": (f"loops: {{i: 20000, j: 0..i}}, {TRIANGULAR}, compute: 12", "i: 16, j: 16"),
}
TILES = "--vary schedule.tile.i=14..23 --vary schedule.tile.j=14..23"
GRID = "--vary schedule.cores=1..12 --vary schedule.tile.i=1..200 --vary schedule.tile.j=1..200"
PRODUCT = "scenarios/examples/multicast-product.yaml"
SMALL_TILES = "--set 'schedule.tile={i: 32, j: 32, k: 32}'"
UNBLOCKED = "--set 'kernel.arrays={A: {block: none}, B: {block: none}, C: {block: none}}'"
WAVEFRONT = (
    "scenarios/programs/gauss-seidel.yaml --set platform.preset=wormhole --set platform.dma.per_line=0 "
    "--set kernel.loops.i=1..6001 --set kernel.loops.j=1..7003 --set kernel.compute=3 --set schedule.grid.j=55 "
    "--set schedule.tile.i=24 --set schedule.tile.j=128"
)
CELL = "--set platform.preset=cell --set platform.dma.per_line=50"
RELATION = "--processors 6 --from BLOCK,* --to *,CYCLIC(3)"

# Later commands read what earlier ones wrote.
WORK = [
    ("`run`, 101 tiles", "run fir.yaml"),
    ("`run`, 630,000 tiles with a steady state", "run stencil.yaml"),
    ("`run`, a triangle of 780,000 steps", "run triangle.yaml"),
    ("`run`, a `gemm` of 1.9 million steps with ragged tiles, limited by the bus", "run gemm.yaml"),
    ("the same with `--tolerance 0.1%`", "run gemm.yaml --tolerance 0.1%"),
    ("the same with `--tolerance 1%`", "run gemm.yaml --tolerance 1%"),
    ("`run --trace`, a window of a long run", "run stencil.yaml --trace t.json --trace-window 2e8..2.05e8"),
    ("`run`, a 4096³ product with multicast on 64 Wormhole cores", f"run {PRODUCT}"),
    ("the same in tiles of 32³, whose 2 million steps reach no steady state", f"run {PRODUCT} {SMALL_TILES}"),
    (
        "the product in its original tiles, with arrays not stored in blocks, so that a box has up to 256 lines",
        f"run {PRODUCT} {UNBLOCKED}",
    ),
    ("`run`, a program of 100,000 Jacobi steps", "run scenarios/programs/jacobi.yaml"),
    ("`run`, 690,000 steps of Gauss-Seidel on 55 cores", f"run {WAVEFRONT} --set kernel.loops.t=50"),
    ("100 times as many, with `--tolerance 5%`", f"run {WAVEFRONT} --set kernel.loops.t=5000 --tolerance 5%"),
    ("`sweep`, 40 points", "sweep fir.yaml --vary schedule.tile.i=50..2000:50 -o few.csv"),
    ("`sweep`, 24,000 points", "sweep fir.yaml --vary schedule.cores=1..12 --vary schedule.tile.i=301..2300"),
    ("`sweep --analytic`, 100 points of a kernel with skewed indices", f"sweep skew.yaml --analytic {TILES}"),
    ("`sweep --analytic`, 100 points of a triangular kernel", f"sweep triangle.yaml --analytic {TILES}"),
    ("`sweep --analytic`, 480,000 points", f"sweep stencil.yaml --analytic {GRID} -o many.csv"),
    ("`merge`, 480,000 rows", "merge many.csv -o merged.csv"),
    ("`numbers`, 480,000 rows", "numbers many.csv -o plain.csv"),
    ("`plot`, 40 rows", "plot few.csv -o few.svg"),
    ("`plot`, 480,000 rows", "plot many.csv -o many.png"),
    ("`plot --kind pareto`, 480,000 rows", "plot many.csv --kind pareto -o front.png"),
    ("`tune`, the tile of one loop", "tune fir.yaml --set schedule.tile=auto"),
    ("`tune`, the tile of that `gemm`", "tune gemm.yaml --set schedule.tile=auto"),
    ("`tune`, the tile of the product with multicast", f"tune {PRODUCT} --set schedule.tile=auto"),
    ("`tune`, a program of three image filters", "tune scenarios/programs/edge-detection.yaml"),
    ("`explain`, the product with multicast", f"explain {PRODUCT}"),
    ("`explain`, 101 tiles", "explain fir.yaml"),
    ("`explain`, 630,000 tiles", "explain stencil.yaml"),
    ("`footprint`, a skewed tile of 700 × 700", "footprint skew.yaml --set 'schedule.tile={i: 700, j: 700}'"),
    ("`estimate`, 777,777 chunks", "estimate scenarios/dataflow/nbody-option-3.yaml --set engine.chunks=777777"),
    ("`layers`, 8 matrix products", "layers network.csv chip.yaml --element 2 --mac-cycles 0.2"),
    ("`import`, two loop nests in a time loop", f"import scenarios/c/heat.c {CELL} -o heat.yaml"),
    ("`emit`, a stencil", "emit stencil.yaml -o stencil.c"),
    ("`validate`, the points from `dmatile probes`", "validate measured.csv chip.yaml"),
    ("`calibrate`, the same points with 2% of noise", "calibrate measured.csv chip.yaml"),
    ("`relation`, an array of 30,000²", f"relation --size 30000 {RELATION}"),
    ("`relation`, an array of 1,500², simulated", f"relation --size 1500 {RELATION} --platform cell"),
    ("`relation --pairs`, 10^6 shuffled pairs", "relation --pairs pairs.csv"),
    ("`localmem build`, two sizes", "localmem build --set platform.preset=tesla-c2050 --sizes 768,3000 -o db.csv"),
    ("`localmem predict`", "localmem predict db.csv scenarios/localmem/transpose.yaml"),
]


def write_measurements(draw: random.Random) -> None:
    probes = timed(DMATILE, "probes", "--cores", 12, "--scratchpad", "192KiB").output
    Path("probes.csv").write_text(probes)
    with Path("measured.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows(probes)[0].keys(), extrasaction="ignore")
        writer.writeheader()
        for row in rows(timed(DMATILE, "sweep", "chip.yaml", "--points", "probes.csv").output):
            writer.writerow({**row, "measured_cycles": float(row["makespan_cycles"]) * draw.gauss(1, 0.02)})


def write_inputs() -> None:
    draw = random.Random(5)
    Path("scenarios").symlink_to(ROOT / "scenarios")
    Path("chip.yaml").write_text(f"platform: {CHIP}\n")
    for name, (kernel, tile) in KERNELS.items():
        Path(f"{name}.yaml").write_text(f"platform: {CHIP}\nkernel: {{{kernel}}}\nschedule: {{tile: {{{tile}}}}}\n")
    layers = [",".join([f"layer{n}", *(str(draw.randint(50, 900)) for _ in "MNK")]) for n in range(8)]
    Path("network.csv").write_text("\n".join(["Layer,M,N,K", *layers]))
    pairs = [f"{source},{place}" for place, source in enumerate(draw.sample(range(10**6), 10**6))]
    Path("pairs.csv").write_text("\n".join(["source,destination", *pairs]))
    write_measurements(draw)


def main() -> None:
    write_inputs()
    print_header("work", "seconds")
    for work, command in WORK:
        print_row(work, f"{timed(DMATILE, *shlex.split(command)).seconds:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()

"""The peer of sweep.py: the thesis's formula over a grid in NumPy, written by pandas.

Usage: sweep_numpy.py OUTPUT.csv COLUMN...
It fills the columns that `dmatile sweep --analytic` fills, and leaves the others empty, as dmatile does.
"""

import sys

import numpy as np
import pandas as pd

ELEMENTS, ELEMENT_BYTES, SETUP, PER_BYTE = 2**20, 4, 400, 0.22


def main(output: str, columns: list[str]) -> None:
    grid = np.meshgrid(np.arange(1, 101), np.arange(1, 9), np.arange(1, 1251), indexing="ij")
    cost, cores, tile = (axis.ravel() for axis in grid)
    tiles = -(-ELEMENTS // tile)
    rounds = -(-tiles // cores)
    transfer = SETUP + PER_BYTE * cores * ELEMENT_BYTES * tile
    compute = cost * tile
    slower = np.maximum(transfer, compute)
    makespan = (2 * transfer + compute + (rounds - 1) * slower).round(6)
    results = {
        "kernel.compute": cost,
        "schedule.cores": cores,
        "schedule.tile.i": tile,
        "status": "ok",
        "modelled_as": "written",
        "predicted_cycles": makespan,
        "regime": np.where(transfer <= compute, "compute", "transfer"),
        "tiles": tiles,
        "read_bytes": ELEMENTS * ELEMENT_BYTES,
        "written_bytes": ELEMENTS * ELEMENT_BYTES,
        "scratchpad_bytes": 4 * ELEMENT_BYTES * tile,
        "paper_cycles": makespan,
        "bound_cycles": (rounds * slower).round(6),
        "steps": tiles,
        "active_cores": cores,
        "step_transfer_cycles": transfer.round(6),
        "step_compute_cycles": compute,
        "refetched_bytes": 0,
        "middle_bytes": 0,
        "iterations": ELEMENTS,
        "peak_iterations_per_cycle": (cores / cost).round(6),
        "peak_bytes_per_cycle": round(1 / PER_BYTE, 6),
    }
    # Empty text is quicker for pandas to write than NaN.
    pd.DataFrame({column: results.get(column, "") for column in columns}).to_csv(output, index=False)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])

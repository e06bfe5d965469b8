"""Run, sweep and tune dmatile's scenarios. Each function calls the program, and returns its rows as a pandas frame.

A scenario is the path of a YAML file, or a dict with the same contents. `set` overrides keys, as `--set` does. The
program is the one that the environment variable DMATILE names, or else `dmatile` on the path.
"""

from __future__ import annotations

import os
from typing import Mapping

import pandas

from ._arguments import Scenario, assignments, axes, options
from ._program import Error, call

__all__ = ["Error", "Scenario", "run", "sweep", "tune"]


def run(
    scenario: Scenario,
    set: Mapping[str, object] | None = None,
    *,
    analytic: bool = False,
    tolerance: float | str | None = None,
) -> pandas.DataFrame:
    """Simulates a scenario. There is one row, or for a program one for each stage and then the total."""
    return call("run", scenario, assignments(set) + options(analytic=analytic, tolerance=tolerance))


def sweep(
    scenario: Scenario,
    vary: Mapping[str, object] | None = None,
    set: Mapping[str, object] | None = None,
    *,
    points: str | os.PathLike[str] | None = None,
    analytic: bool = False,
    tolerance: float | str | None = None,
    jobs: int | None = None,
) -> pandas.DataFrame:
    """Runs every combination of the values in `vary`, with a row for each. An infeasible point is a row too.

    Each key of `vary` has a list of values, or text as `--vary` takes it, such as "8..512:x2".
    """
    flags = options(points=points, analytic=analytic, tolerance=tolerance, jobs=jobs)
    return call("sweep", scenario, axes(vary) + assignments(set) + flags)


def tune(
    scenario: Scenario,
    set: Mapping[str, object] | None = None,
    *,
    objective: str | None = None,
    pareto: bool = False,
    effort: int | None = None,
    output: str | os.PathLike[str] | None = None,
    analytic: bool = False,
    tolerance: float | str | None = None,
) -> pandas.DataFrame:
    """Chooses the keys of the schedule that are left out or "auto". For one kernel, the best is the first row.

    `output` is a file to write the tuned scenario to.
    """
    search = options(objective=objective, pareto=pareto, effort=effort, output=output)
    return call("tune", scenario, assignments(set) + search + options(analytic=analytic, tolerance=tolerance))

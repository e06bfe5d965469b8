"""Judges a claim on its scenario, and then again with other values of each constant that the scenario assumes."""

import json
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from report.claims import Check, Claim, Outcome, Range, Row
from report.program import Program, ProgramFailed

# The same multiples for every constant, so that no range is picked to suit its claim.
FACTORS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 4, 8, 16)


@dataclass
class Scenario:
    program: Program
    name: str  # within scenarios/
    settings: dict[str, float] = field(default_factory=dict)

    @property
    def arguments(self) -> str:
        sets = (f" --set {key}={value:.12g}" for key, value in self.settings.items())
        return f"scenarios/{self.name}.yaml{''.join(sets)}"

    def changed(self, settings: dict[str, float]) -> "Scenario":
        return replace(self, settings=self.settings | settings)

    def without(self, axis: str) -> "Scenario":
        """For a key that a judge varies itself, and which therefore cannot also be set."""
        return replace(self, settings={key: value for key, value in self.settings.items() if key != axis})

    def sweep(self, options: str = "") -> list[Row]:
        return self.program.saved(f"sweep {self.arguments} {options}".strip())

    def value(self, key: str) -> float:
        """Read from the scenario, so that the page follows a change to it."""
        if key in self.settings:
            return self.settings[key]
        section, _, name = key.rpartition(".")
        if section.endswith("params"):
            return self.param(name)
        # A sweep's record has the presets and units resolved.
        with self.program.aside() as program:
            program.run(f"sweep {self.arguments} --analytic -o resolved.csv")
            node = json.loads((program.folder / "resolved.csv.json").read_text(encoding="utf-8"))["scenario"]
        # A design's record has whole keys, and a scenario's is nested.
        for part in [key] if key in node else key.split("."):
            node = node[part]
        return float(node)

    def param(self, name: str) -> float:
        """The record has no params, since their values are already in place there."""
        path = f"scenarios/{self.name}.yaml"
        text = (self.program.folder / path).read_text(encoding="utf-8")
        found = re.search(rf"params: {{[^}}]*\b{name}: ([\d.e]+)", text)
        if found is None:
            raise ProgramFailed(f"{path} needs a line of the form `params: {{{name}: NUMBER}}`")
        return float(found[1])


Judge = Callable[[Scenario], Outcome]


class Assumed:
    """A constant. Several keys are one constant if they move together, as the sides of a square do."""

    def __init__(self, *keys: str, name: str = "", unit: str = "", whole: bool = False, doubling: bool = False) -> None:
        self.keys = keys
        self.name = (name or " and ".join(keys)) + (f" ({unit})" if unit else "")
        self.whole = whole or doubling
        self.factors = [factor for factor in FACTORS if not (doubling and factor in (3 / 4, 3 / 2))]

    def around(self, value: float) -> list[float]:
        values = (value * factor for factor in self.factors)
        return sorted({max(1, round(each)) if self.whole else each for each in values})


def range_of(scenario: Scenario, judge: Judge, constant: Assumed) -> Range:
    def trial(value: float) -> Outcome:
        with scenario.program.aside() as program:
            return judge(replace(scenario, program=program).changed(dict.fromkeys(constant.keys, value)))

    assumed = scenario.value(constant.keys[0])
    values = constant.around(assumed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return Range(constant.name, assumed, dict(zip(values, pool.map(trial, values))))


def assess(
    claim: Claim,
    scenario: Scenario,
    judge: Judge,
    constants: Sequence[Assumed],
    figures: Callable[[], list[str]] = list,
) -> Check:
    """`figures` draws the results that the judge has just left."""
    check = scenario.program.check(claim, judge(scenario), *figures())
    check.ranges = [range_of(scenario, judge, constant) for constant in constants]
    return check

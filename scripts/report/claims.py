"""What the page says of a claim, and how its verdict follows from a result."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

Row = dict[str, str]

# The tolerances, by the kind of claim. docs/studies.md gives the reason for each.
ARITHMETIC = 0.005  # figures worked out from inputs of three digits
NOTICEABLE = 0.01  # a smaller change of time is neither faster nor slower
MEASUREMENT = 0.10  # a figure that was measured on hardware


class Verdict(Enum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    INPUT = "input"
    WRONG_INPUT = "input not read back"
    FITTED = "fitted"


@dataclass
class Claim:
    title: str
    published: str
    tolerance: str
    recorded: Verdict  # as docs/studies.md reports it
    note: str = ""
    timed: bool = False  # the verdict depends on the machine and its load


@dataclass
class Outcome:
    ours: str
    holds: bool
    table: list[Row] = field(default_factory=list)
    right_direction: bool | None = None  # for a speed-up: whether it is on the published side of 1


@dataclass
class Range:
    """The outcomes with other values of one assumed constant."""

    name: str
    assumed: float
    outcomes: dict[float, Outcome]  # in rising order of the value


@dataclass
class Check:
    claim: Claim
    outcome: Outcome
    figures: list[str]  # SVG
    commands: list[str]
    ranges: list[Range] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        if self.claim.recorded is Verdict.FITTED:
            return Verdict.FITTED
        if self.claim.recorded is Verdict.INPUT:
            return Verdict.INPUT if self.outcome.holds else Verdict.WRONG_INPUT
        return Verdict.REPRODUCED if self.outcome.holds else Verdict.NOT_REPRODUCED


@dataclass
class Study:
    title: str
    source: str
    checks: list[Check]


def tally(checks: list[Check]) -> str:
    counts = Counter(check.verdict for check in checks)
    if counts[Verdict.FITTED] == len(checks):
        return f"{len(checks)} fitted"
    inputs = counts[Verdict.INPUT] + counts[Verdict.WRONG_INPUT]
    parts = [f"{counts[verdict]} {verdict.value}" for verdict in (Verdict.REPRODUCED, Verdict.NOT_REPRODUCED)]
    parts.append(f"{inputs} input" + ("" if inputs == 1 else "s"))
    if counts[Verdict.FITTED]:
        parts.append(f"{counts[Verdict.FITTED]} fitted")
    return ", ".join(parts)


def near(value: float, published: float, fraction: float) -> bool:
    return abs(value - published) <= fraction * published


def slower(time: float, other: float) -> bool:
    return time > (1 + NOTICEABLE) * other

"""Seeded tuning problems of real size. Problem n is of kind n mod 8 on platform (n div 8) mod 6."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Yaml = dict[str, Any]


@dataclass
class Chip:
    name: str
    platform: Yaml
    cores: int
    element: int
    mac: tuple[float, ...]  # cycles for a multiplication and an addition
    unit: int = 1  # the side of the matrix unit's blocks


# Costs that a preset leaves unknown, and all those of the last chip, are assumed.
CHIPS = [
    Chip("cell", {"preset": "cell", "dma": {"per_line": 50}}, 8, 4, (0.25, 0.125, 0.05)),
    Chip("p2012", {"preset": "p2012", "dma": {"per_line": 20}, "cluster": {"barrier": 50}}, 16, 2, (1, 0.5, 0.25)),
    Chip("snitch", {"preset": "snitch", "cluster": {"barrier": 30}}, 8, 8, (1, 0.5)),
    Chip("wormhole", {"preset": "wormhole"}, 64, 2, (1 / 128, 1 / 512, 1 / 2048), 32),
    Chip("blackhole", {"preset": "blackhole"}, 120, 2, (1 / 128, 1 / 512, 1 / 2048), 32),
    Chip(
        "three-level",
        {
            "cores": 8,
            "scratchpad": {"size": "128KiB", "scope": "cluster"},
            "middle": {"size": "1MiB", "per_byte": 0.125, "setup": 20},
            "bus": {"per_byte": 1},
            "dma": {"setup": 100, "per_line": 4},
        },
        8,
        1,
        (0.5, 0.25, 0.125),
    ),
]


def size(draw: random.Random, *round_sizes: int) -> int:
    """One of the sizes or, as often, a ragged one near it."""
    chosen = draw.choice(round_sizes)
    return chosen if draw.random() < 0.5 else max(1, round(chosen * draw.uniform(0.7, 1)))


def product_kernel(draw: random.Random, chip: Chip, loops: Yaml, batch: list[str]) -> Yaml:
    arrays: Yaml = {
        "A": {"element": chip.element, "read": [*batch, "i", "k"]},
        "B": {"element": chip.element, "read": [*batch, "k", "j"]},
        "C": {"element": chip.element, "write": [*batch, "i", "j"]},
    }
    kernel = {"loops": loops, "arrays": arrays, "compute": draw.choice(chip.mac)}
    if chip.unit > 1 and draw.random() < 0.6:
        kernel["multiple"] = dict.fromkeys("ijk", chip.unit)
        arrays["C"]["local_element"] = 4
        for array in arrays.values():
            array["block"] = [1] * len(batch) + [chip.unit] * 2
    return kernel


def wide_product(draw: random.Random, chip: Chip) -> Yaml:
    loops = {"i": size(draw, 1024, 4096, 16384), "j": size(draw, 1024, 2048, 4096), "k": size(draw, 512, 1024, 4096)}
    return product_kernel(draw, chip, loops, [])


def thin_product(draw: random.Random, chip: Chip) -> Yaml:
    loops = {"i": size(draw, 1, 8, 32, 256), "j": size(draw, 1024, 4096, 11008), "k": size(draw, 768, 4096)}
    return product_kernel(draw, chip, loops, [])


def batched_product(draw: random.Random, chip: Chip) -> Yaml:
    length = size(draw, 256, 512, 1024)
    loops = {"b": draw.choice((12, 16, 32, 96)), "i": length, "j": length, "k": draw.choice((64, 80, 128))}
    return product_kernel(draw, chip, loops, ["b"])


def causal_attention(draw: random.Random, chip: Chip) -> Yaml:
    last = draw.choice((64, 128)) - 1
    row = {"element": chip.element}
    return {
        "loops": {"h": draw.choice((8, 12, 32)), "i": size(draw, 1024, 2048, 4096), "j": "0..i"},
        "arrays": {
            "Q": {**row, "read": ["h", "i", f"0..{last}"]},
            "K": {**row, "read": ["h", "j", f"0..{last}"]},
            "V": {**row, "read": ["h", "j", f"0..{last}"]},
            "S": {"element": 4, "scratch": ["h", "i", "j"]},
            "O": {**row, "write": ["h", "i", f"0..{last}"]},
        },
        "compute": 2 * (last + 1) * draw.choice(chip.mac),
    }


def convolution(draw: random.Random, chip: Chip) -> Yaml:
    side, channels = draw.choice(((112, 32), (56, 64), (28, 128), (14, 256), (7, 512), (35, 96), (17, 192)))
    window, stride = draw.choice((3, 3, 5)), draw.choice((1, 1, 2))
    batch = ["n"] * draw.choice((0, 1))
    loops = {"i": side, "j": side, "f": channels * draw.choice((1, 2)), "r": window, "s": window, "c": channels}
    return {
        "loops": {**dict.fromkeys(batch, draw.choice((4, 8, 32))), **loops},
        "arrays": {
            "X": {"element": chip.element, "read": [*batch, f"{stride}*i+r", f"{stride}*j+s", "c"]},
            "W": {"element": chip.element, "read": ["f", "r", "s", "c"]},
            "Y": {"element": chip.element, "write": [*batch, "i", "j", "f"], "local_element": max(4, chip.element)},
        },
        "compute": draw.choice(chip.mac),
    }


def stencil(draw: random.Random, chip: Chip) -> Yaml:
    reach, element = draw.choice((1, 1, 2, 4)), max(4, chip.element)
    return {
        "loops": {loop: size(draw, 256, 512, 1024) for loop in "zyx"},
        "arrays": {
            "U": {"element": element, "read": [f"{loop}..{loop}+{2 * reach}" for loop in "zyx"]},
            "V": {"element": element, "write": list("zyx")},
        },
        "compute": (6 * reach + 1) * draw.choice(chip.mac) * draw.choice((1, 4, 16)),
    }


def symmetric(draw: random.Random, chip: Chip) -> Yaml:
    """A rank-k update, of the whole result or of its lower half."""
    rows = size(draw, 1024, 2048, 4096)
    return {
        "loops": {"i": rows, "j": draw.choice((rows, "0..i")), "k": size(draw, 256, 1024)},
        "arrays": {
            "A": {"element": chip.element, "read": [["i", "k"], ["j", "k"]]},
            "C": {"element": chip.element, "read": ["i", "j"], "write": ["i", "j"]},
        },
        "compute": draw.choice(chip.mac),
    }


def triangular(draw: random.Random, chip: Chip) -> Yaml:
    """A lower-triangular matrix times a vector or a matrix."""
    return {
        "loops": {"i": size(draw, 1024, 2048, 8192), "j": size(draw, 1, 512, 1024), "k": "0..i"},
        "arrays": {
            "L": {"element": chip.element, "read": ["i", "k"]},
            "B": {"element": chip.element, "read": ["k", "j"]},
            "C": {"element": chip.element, "write": ["i", "j"]},
        },
        "compute": draw.choice(chip.mac),
    }


KINDS: list[Callable[[random.Random, Chip], Yaml]] = [
    wide_product,
    thin_product,
    batched_product,
    causal_attention,
    convolution,
    stencil,
    symmetric,
    triangular,
]


@dataclass
class Problem:
    kind: str
    chip: Chip
    scenario: Yaml


def problem(seed: int) -> Problem:
    kind, chip = KINDS[seed % len(KINDS)], CHIPS[seed // len(KINDS) % len(CHIPS)]
    return Problem(kind.__name__, chip, {"platform": chip.platform, "kernel": kind(random.Random(seed), chip)})

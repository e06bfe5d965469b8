#!/usr/bin/env python3
"""Fails if files of sim/ and models/ include or call each other in a cycle.

Usage: scripts/find_cycles.py BUILD_FOLDER, after a build. NAME.c and NAME.h are one unit. A unit depends on those that
it includes, and on those that define a symbol which its object file uses.
"""

import graphlib
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = sorted(path for folder in ("sim", "models") for path in (ROOT / folder).rglob("*.[ch]"))

# For each unit, the units that it depends on, each with one reason.
Graph = dict[str, dict[str, str]]


def unit_of(source: Path) -> str:
    return str(source.relative_to(ROOT).with_suffix(""))


def add_includes(graph: Graph) -> None:
    for source in SOURCES:
        for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
            for folder in (source.parent, ROOT / "sim", ROOT / "sim/include", ROOT):
                if folder / name in SOURCES:
                    graph[unit_of(source)][unit_of(folder / name)] = f"includes {name}"


def object_files(build: Path) -> dict[Path, Path]:
    objects = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = entry["command"].split()
        path = Path(entry["directory"], words[words.index("-o") + 1])
        if Path(entry["file"]).resolve() in SOURCES and path.exists():
            objects[Path(entry["file"]).resolve()] = path
    for source in SOURCES:
        if source.suffix == ".c" and source not in objects:
            sys.exit(f"{source.relative_to(ROOT)} has no object file in {build}: build first")
    return objects


def symbols(path: Path, option: str) -> list[str]:
    listing = subprocess.run(["nm", "--extern-only", "--portability", option, path], check=True, stdout=subprocess.PIPE)
    return [line.split()[0] for line in listing.stdout.decode().splitlines()]


def add_uses(graph: Graph, objects: dict[Path, Path]) -> None:
    owners = {symbol: source for source, path in objects.items() for symbol in symbols(path, "--defined-only")}
    for source, path in objects.items():
        for symbol in symbols(path, "--undefined-only"):
            if symbol in owners:
                graph[unit_of(source)][unit_of(owners[symbol])] = f"uses {symbol}"


def find_cycle(graph: Graph) -> list[str]:
    """Returns units that each depend on the next, with the first repeated at the end, or nothing."""
    try:
        graphlib.TopologicalSorter({unit: sorted(set(used) - {unit}) for unit, used in graph.items()}).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    graph: Graph = defaultdict(dict)
    add_includes(graph)
    add_uses(graph, object_files(Path(sys.argv[1])))
    status = 0
    while cycle := find_cycle(graph):
        status = 1
        print("These files depend on each other in a cycle:", file=sys.stderr)
        for unit, used in zip(cycle, cycle[1:]):
            print(f"  {unit} -> {used}: {graph[unit][used]}", file=sys.stderr)
        del graph[cycle[-2]][cycle[-1]]
    return status


if __name__ == "__main__":
    sys.exit(main())

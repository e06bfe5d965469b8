"""Runs dmatile in a scratch folder, and remembers the commands for the page."""

import csv
import io
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from report.claims import Check, Claim, Outcome, Row

ROOT = Path(__file__).resolve().parents[2]


class ProgramFailed(Exception):
    pass


class Program:
    def __init__(self, executable: Path, folder: Path, data: Path | None) -> None:
        self.executable = executable.resolve()
        self.folder = folder
        self.commands: list[str] = []
        (folder / "scenarios").symlink_to(ROOT / "scenarios")
        if data is not None:
            (folder / "data").symlink_to(data.resolve())

    def has(self, path: str) -> bool:
        return (self.folder / path).exists()

    def run(self, command: str) -> str:
        self.commands.append(f"dmatile {command}")
        words = [str(self.executable), *shlex.split(command)]
        ran = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        if ran.returncode != 0:
            raise ProgramFailed(f"`dmatile {command}` failed:\n{ran.stderr}")
        return ran.stdout

    def rows(self, command: str) -> list[Row]:
        return list(csv.DictReader(io.StringIO(self.run(f"{command} --format csv"))))

    def saved(self, command: str) -> list[Row]:
        """The rows of a command that leaves them in a file, for `plot`."""
        self.run(f"{command} -o results.csv")
        with open(self.folder / "results.csv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def picture(self, command: str) -> str:
        """The SVG of a command that ends with the option that names it."""
        self.run(f"{command} figure.svg")
        return (self.folder / "figure.svg").read_text(encoding="utf-8")

    def plot(self, options: str = "") -> str:
        return self.picture(f"plot results.csv {options}".strip() + " -o")

    def check(self, claim: Claim, outcome: Outcome, *figures: str) -> Check:
        """A check that lists the commands run since the last one."""
        commands, self.commands = self.commands, []
        return Check(claim, outcome, list(figures), commands)

    @contextmanager
    def aside(self) -> Iterator["Program"]:
        """The program in a folder of its own, for runs that must not overwrite results or appear on the page."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Program(self.executable, Path(folder), None)


def where(rows: list[Row], column: str, value: object) -> list[Row]:
    return [row for row in rows if row[column] == str(value)]


def makespan(row: Row) -> float:
    return float(row["makespan_cycles"] or "inf")


def fastest(rows: list[Row]) -> Row:
    return min(rows, key=makespan)


def pick(rows: list[Row], *columns: str) -> list[Row]:
    return [{column: row[column] for column in columns} for row in rows]

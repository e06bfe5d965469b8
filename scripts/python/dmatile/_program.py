"""Calls the program, and reads what it prints."""

from __future__ import annotations

import io
import logging
import os
import re
import subprocess
from typing import Mapping

import pandas

from ._arguments import Scenario, yaml


class Error(Exception):
    """The program's message.

    `status` is its exit status: 2 for bad input, and 1 for any other failure. `frame` holds the rows that it still
    gave, as a sweep does if only some points are in error, or is None.
    """

    __module__ = "dmatile"  # as a traceback names it

    def __init__(self, message: str, status: int = 1, frame: pandas.DataFrame | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.frame = frame


def _execute(words: list[str], text: str) -> subprocess.CompletedProcess[bytes]:
    # On Ctrl-C this kills the program, whose workers then end too.
    program = os.environ.get("DMATILE") or "dmatile"
    try:
        return subprocess.run([program, *words], input=text.encode(), capture_output=True)
    except OSError as error:
        raise Error(f"cannot run {program}: {error.strerror}. Put dmatile on the path, or set DMATILE") from None


def _message(done: subprocess.CompletedProcess[bytes]) -> str:
    # A dict has no file and line to name.
    return re.sub(r"(?m)^dmatile: (-(:\d+)?: )?", "", done.stderr.decode(errors="replace")).strip()


def _read(csv: bytes) -> pandas.DataFrame:
    # Only an empty cell is missing, so that a stage or a preset may be called "NA" or "null".
    names = {"scenario": str, "stage": str, "message": str}
    return pandas.read_csv(
        io.BytesIO(csv), dtype=names, keep_default_na=False, na_values=[""], skip_blank_lines=False, low_memory=False
    )


def _with_numbers(frame: pandas.DataFrame) -> pandas.DataFrame:
    keys = [name for name in frame.select_dtypes(exclude=["number", "bool"]) if "." in name]
    if not keys:
        return frame
    done = _execute(["numbers", "-"], frame[keys].to_csv(index_label="row"))
    if done.returncode != 0:
        raise Error(_message(done), done.returncode, frame)
    return frame.assign(**_read(done.stdout)[keys])


def call(command: str, scenario: Scenario, arguments: list[str]) -> pandas.DataFrame:
    path, text = ("-", yaml(scenario)) if isinstance(scenario, Mapping) else (os.fspath(scenario), "")
    done = _execute([command, "--format=csv", *arguments, "--", path], text)
    frame = _with_numbers(_read(done.stdout)) if done.stdout else None
    if frame is not None and text and "scenario" in frame:
        frame["scenario"] = "<dict>"
    if done.returncode != 0 or frame is None:
        raise Error(_message(done) or f"dmatile ended with status {done.returncode}", done.returncode, frame)
    for note in _message(done).splitlines():
        logging.getLogger("dmatile").warning(note)
    return frame

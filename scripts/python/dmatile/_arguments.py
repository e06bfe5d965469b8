"""Python's values as the program's arguments."""

from __future__ import annotations

import json
import os
from typing import Any, Iterable, Mapping, Union

Scenario = Union[str, "os.PathLike[str]", Mapping[str, Any]]


def _as_builtin(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's and pandas' numbers and arrays
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a scenario cannot hold {value!r}")


def yaml(value: object) -> str:
    """JSON is YAML too."""
    return json.dumps(value, default=_as_builtin, ensure_ascii=False)


def _text(value: object) -> str:
    return os.fspath(value) if isinstance(value, (str, os.PathLike)) else yaml(value)


def _values(values: object) -> str:
    if isinstance(values, range) and values.step > 0 and values:  # a list of them could be too long for an argument
        return f"{values[0]}..{values[-1]}:{values.step}"
    if isinstance(values, Iterable) and not isinstance(values, (str, Mapping)):
        return ",".join(map(_text, values))
    return _text(values)


def assignments(keys: Mapping[str, object] | None) -> list[str]:
    return [f"--set={key}={_text(value)}" for key, value in (keys or {}).items()]


def axes(keys: Mapping[str, object] | None) -> list[str]:
    return [f"--vary={key}={_values(values)}" for key, values in (keys or {}).items()]


def options(**given: object) -> list[str]:
    return [
        f"--{name}" if value is True else f"--{name}={_text(value)}"
        for name, value in given.items()
        if value is not None and value is not False
    ]

"""Writes and reads fitting's files: the weights, as the module that ships or as JSON, and the cached examples."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from hints.ranking.model import Head, Stage, Weights
from replays.fitting.examples import Example, Point
from store.errors import SidecarError

HEADING = '''"""Holds the shipped weights, from `sidecar-replay fit` on {sessions} sessions in {projects} repositories.

docs/contributing/ranking.md says what the signals are.
"""

from hints.ranking.model import Stage, Weights

'''


def weights_module(weights: Weights, examples: Sequence[Example]) -> str:
    """Writes the weights as a module's source, since a hook loads one faster than it could read a data file."""
    lines = ["SHIPPED = Weights("]
    for name, stage in weights._asdict().items():
        lines.append(f"    {name}=Stage(")
        for field, head in stage._asdict().items():
            entries = [f'            "{signal}": {weight},' for signal, weight in head.items()]
            lines += [f"        {field}={{", *entries, "        },"] if entries else [f"        {field}={{}},"]
        lines.append("    ),")
    heading = HEADING.format(sessions=len(examples), projects=len({example.repo for example in examples}))
    return heading + "\n".join([*lines, ")\n"])


def weights_json(weights: Mapping[str, Weights]) -> str:
    return json.dumps(
        {repo: {name: stage._asdict() for name, stage in each._asdict().items()} for repo, each in weights.items()}
    )


def read_weights(path: Path) -> dict[str, Weights]:
    try:
        saved = json.loads(path.read_bytes())
        return {repo: Weights(*(_stage(each[name]) for name in Weights._fields)) for repo, each in saved.items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise SidecarError(f"{path} holds no weights. Write it with `sidecar-replay fit --held-out`.") from error


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    empty = np.empty(0, np.float32)
    described = [each._replace(points=[point._replace(values=empty) for point in each.points]) for each in examples]
    values = np.concatenate([empty, *(point.values.ravel() for each in examples for point in each.points)])
    with path.open("wb") as file:
        np.savez(file, values=values, described=np.frombuffer(json.dumps(described, default=list).encode(), np.uint8))


def read_examples(path: Path) -> list[Example]:
    try:
        with np.load(path) as saved:
            values, described = saved["values"], json.loads(saved["described"].tobytes())
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise SidecarError(f"{path} is not a cache of examples. Delete it, or give --cache another name.") from error
    examples, end = [], 0
    for *fields, listed in described:
        points = []
        for point in map(Point._make, listed):
            start, end = end, end + len(point.paths) * len(point.signals)
            points.append(point._replace(values=values[start:end].reshape(len(point.paths), len(point.signals))))
        examples.append(Example._make([*fields, points]))
    return examples


def _stage(saved: dict[str, Any]) -> Stage:
    return Stage(_head(saved["rank"]), _head(saved["use"]))


def _head(saved: dict[str, Any]) -> Head:
    return {signal: float(weight) for signal, weight in saved.items()}

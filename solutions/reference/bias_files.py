"""Saves and loads a bias model, as JSON with a format number.

A file names its traits and numbers their answers. To change what a trait's answers mean, give it a new name.
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from bias_formulas import trait_named
from bias_model import Model, Table, shape_of

from pegboard.rules import as_code, check_size

FORMAT = 1
COLUMNS = "cells", "weights", "seen", "expected"


def save(model: Model, path: Path) -> None:
    def plain(table: Table) -> dict[str, object]:
        columns = {name: getattr(table, name).tolist() for name in COLUMNS}
        return {"traits": [trait.name for trait in table.traits], "variance": table.variance, **columns}

    data = {
        "format": FORMAT,
        "pegs": model.pegs,
        "colors": model.colors,
        "shares": model.shares.tolist(),
        "habits": [[plain(table) for table in habit] for habit in model.habits],
        "remembered": model.remembered.tolist(),
        "smudge": model.smudge,
    }
    path.write_text(json.dumps(data) + "\n", encoding="utf-8")


def load(path: Path) -> Model:
    try:
        return model_from(json.loads(path.read_bytes()))
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        reason = f"there is no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path.name} can't be read as a bias model: {reason}") from None


def model_from(data: dict[str, Any]) -> Model:
    if data["format"] != FORMAT:
        raise ValueError(f"it has format {data['format']!r:.20}, and this release reads format {FORMAT}")
    pegs, colors = data["pegs"], data["colors"]
    check_size(pegs, colors)
    habits = tuple(tuple(table_from(each, pegs, colors) for each in habit) for habit in data["habits"])
    shares = np.array(data["shares"], float)
    remembered = np.array([as_code(code, pegs, colors) for code in data["remembered"]], np.int16)
    adds_up = shares.sum() < 1 if len(remembered) else math.isclose(shares.sum(), 1)
    if not habits or shares.shape != (len(habits),) or not (shares > 0).all() or not adds_up:
        raise ValueError("each habit needs a share above 0, and the shares must add up to 1")
    if not 0 <= (smudge := data.get("smudge", 0)) < 1:
        raise ValueError("the smudge must be from 0 to under 1")
    return Model(pegs, colors, habits, shares, remembered.reshape(-1, pegs), smudge)


def table_from(data: dict[str, Any], pegs: int, colors: int) -> Table:
    traits = tuple(trait_named(name, pegs, colors) for name in data["traits"])
    cells, weights, seen, expected = columns = np.array([data[name] for name in COLUMNS], float)
    size = math.prod(shape_of(traits))
    if columns.ndim != 2 or not np.isfinite(columns).all() or ((cells < 0) | (cells >= size)).any():
        raise ValueError(f"the table of {', '.join(data['traits'])} has a wrong cell or weight")
    return Table(traits, cells.astype(np.intp), weights, float(data["variance"]), seen, expected)

"""Saves and loads a bias model, as JSON with a format number.

A file stores each feature by its name, and each cell by the numbers of the features' values. So to change
what a feature's values mean, give the feature a new name.

Format 1 has its own words for three things: "habits" are the mixture's components, "traits" are features,
and "smudge" is the noise.

Read more: `mixture` describes the model that a file holds.
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from learning.features.names import feature_named
from learning.model.mixture import Model
from learning.model.softmax_regression import Cross, shape_of
from pegboard.rules import as_code, check_size

FORMAT = 1
COLUMNS = "cells", "weights", "seen", "expected"


def save(model: Model, path: Path) -> None:
    def plain(cross: Cross) -> dict[str, object]:
        columns = {name: getattr(cross, name).tolist() for name in COLUMNS}
        return {"traits": [feature.name for feature in cross.features], "variance": cross.variance, **columns}

    data = {
        "format": FORMAT,
        "pegs": model.pegs,
        "colors": model.colors,
        "shares": model.shares.tolist(),
        "habits": [[plain(cross) for cross in component] for component in model.components],
        "remembered": model.remembered.tolist(),
        "smudge": model.noise,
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
    components = tuple(tuple(cross_from(each, pegs, colors) for each in saved) for saved in data["habits"])
    shares = np.array(data["shares"], float)
    remembered = np.array([as_code(code, pegs, colors) for code in data["remembered"]], np.int16)
    adds_up = shares.sum() < 1 if len(remembered) else math.isclose(shares.sum(), 1)
    if not components or shares.shape != (len(components),) or not (shares > 0).all() or not adds_up:
        raise ValueError("each mixture component needs a share above 0, and the shares must add up to 1")
    noise = data.get("smudge", 0)
    if not 0 <= noise < 1:
        raise ValueError('the noise ("smudge") must be from 0 to under 1')
    return Model(pegs, colors, components, shares, remembered.reshape(-1, pegs), noise)


def cross_from(data: dict[str, Any], pegs: int, colors: int) -> Cross:
    features = tuple(feature_named(name, pegs, colors) for name in data["traits"])
    columns = np.array([data[name] for name in COLUMNS], float)
    cells, weights, seen, expected = columns
    size = math.prod(shape_of(features))
    if columns.ndim != 2 or not np.isfinite(columns).all() or ((cells < 0) | (cells >= size)).any():
        raise ValueError(f"the cross of {', '.join(data['traits'])} has a wrong cell or weight")
    return Cross(features, cells.astype(np.intp), weights, float(data["variance"]), seen, expected)

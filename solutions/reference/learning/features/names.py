"""Finds a feature by its name, which is all that a saved model stores of it.

Most names are in a list. A *formula* has numbers that were fitted to the samples, and its name is its kind
followed by those numbers, as in "remainder 5 1 0 2 -1".

Read more: `model.files` saves and loads a model.
"""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from learning.features import retired
from learning.features.feature import Feature
from learning.features.group_statistics import group_statistics
from learning.features.modular_sums import remainder
from learning.features.standard import standard_features

# How to make each kind of formula, and how many numbers come before the one for each peg.
FORMULAS: dict[str, tuple[Callable[..., Feature], int]] = {"remainder": (remainder, 1), **retired.FORMULAS}


def formula_name(kind: str, numbers: Iterable[int]) -> str:
    return " ".join([kind, *map(str, numbers)])


@cache
def feature_named(name: str, pegs: int, colors: int) -> Feature:
    """A KeyError means that no feature has that name at this size."""
    formula = re.fullmatch(r"([a-z ]+)((?: -?[0-9]{1,6})+)", name)
    if not formula or formula[1] not in FORMULAS:
        listed = standard_features(pegs, colors) | group_statistics(pegs, colors)
        listed |= retired.listed_features(pegs, colors)
        return listed[name]
    make, leading = FORMULAS[formula[1]]
    numbers = np.array(formula[2].split(), int)
    if len(numbers) != leading + pegs:
        raise KeyError(name)
    feature = make(colors, *numbers[:leading].tolist(), numbers[leading:])
    length = math.log(colors) * np.count_nonzero(numbers[leading:])
    return replace(feature, name=name, description_length=length)

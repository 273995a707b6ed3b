"""Says in words what a bias model has learned.

A model has too many weights to read. So for each feature cross this lists the few cells where the samples
departed most from what was expected, using the phrases that each feature has for its values.

Read more: `softmax_regression` explains feature crosses and their cells.
"""

import numpy as np

from learning.model.mixture import Model
from learning.model.softmax_regression import Cross, shape_of

CELLS_SHOWN = 4  # of each cross
SMALLEST_SHARE = 0.005


def describe(model: Model) -> str:
    """The mixture's components, commonest first."""
    if model.is_uniform:
        return "No bias was found: every code is equally likely."
    lines = []
    for index in np.argsort(-model.shares, kind="stable"):
        share, component = model.shares[index], model.components[index]
        if share < SMALLEST_SHARE:
            break
        if component:
            lines.append(f"Mixture component for {share:.0%} of codes, a softmax regression:")
            lines += [line for cross in component for line in describe_cross(cross)]
        else:
            lines.append(f"Mixture component for {share:.0%} of codes: uniform.")
    if len(model.remembered):
        share, different = 1 - model.shares.sum(), len(np.unique(model.remembered, axis=0))
        lines.append(f"Mixture component for {share:.0%} of codes, a kernel density estimate:")
        lines.append(f"  they repeat one of {different:,} remembered codes")
        if model.noise:
            lines.append(f"  noise: {model.noise:.0%} of the pegs are redrawn at random")
    return "\n".join(lines)


def describe_cross(cross: Cross) -> list[str]:
    seen, expected = cross.seen, cross.expected
    deviance = seen * np.log((seen + 0.1) / (expected + 0.1)) - seen + expected  # of Poisson counts
    lines = []
    for index in np.argsort(-deviance, kind="stable")[:CELLS_SHOWN]:
        values = np.unravel_index(cross.cells[index], shape_of(cross.features))
        phrases = [feature.phrases[value] for feature, value in zip(cross.features, values, strict=True)]
        counts = f"seen {seen[index]:,.0f} times, expected {expected[index]:,.0f}"
        lines.append(f"  {how_often(seen[index], expected[index])}: {', and '.join(phrases)} ({counts})")
    if len(cross.cells) > CELLS_SHOWN:
        names = ", ".join(feature.name for feature in cross.features)
        lines.append(f"  ... and {len(cross.cells) - CELLS_SHOWN} more, from crossing the features: {names}")
    return lines


def how_often(seen: float, expected: float) -> str:
    if not seen:
        return "never"
    return "often" if seen > expected else "seldom"

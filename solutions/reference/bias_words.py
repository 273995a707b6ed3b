"""Says in words what a bias model has learned."""

import numpy as np
from bias_model import Model, Table, shape_of

CELLS = 4  # of each table
SMALLEST_SHARE = 0.005


def describe(model: Model) -> str:
    """The habits, commonest first, each with the cells of its tables that stood out most in the samples."""
    if model.is_uniform:
        return "No bias was found: every code is equally likely."
    lines = []
    for share, habit in sorted(zip(model.shares, model.habits, strict=True), key=lambda pair: -pair[0]):
        if share >= SMALLEST_SHARE:
            lines.append(f"{share:.0%} of codes {'follow this habit:' if habit else 'follow no habit.'}")
            lines += [line for table in habit for line in findings(table)]
    if len(model.remembered):
        different = len(np.unique(model.remembered, axis=0))
        smudged = f", with {model.smudge:.0%} of the pegs drawn anew" if model.smudge else ""
        share = 1 - model.shares.sum()
        lines.append(f"{share:.0%} of codes repeat one of {different:,} remembered codes{smudged}.")
    return "\n".join(lines)


def findings(table: Table) -> list[str]:
    seen, expected = table.seen, table.expected
    surprise = seen * np.log((seen + 0.1) / (expected + 0.1)) - seen + expected  # Poisson's deviance
    lines = []
    for place in np.argsort(-surprise, kind="stable")[:CELLS]:
        answers = np.unravel_index(table.cells[place], shape_of(table.traits))
        phrases = [trait.phrases[answer] for trait, answer in zip(table.traits, answers, strict=True)]
        verdict = "never" if not seen[place] else "often" if seen[place] > expected[place] else "seldom"
        counts = f"{seen[place]:,.0f} times, not {expected[place]:,.0f}"
        lines.append(f"  {verdict}: {', and '.join(phrases)} ({counts})")
    if len(table.cells) > CELLS:
        names = ", ".join(trait.name for trait in table.traits)
        lines.append(f"  ... and {len(table.cells) - CELLS} more by {names}")
    return lines

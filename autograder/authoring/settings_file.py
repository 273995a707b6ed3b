"""Edits to the text of course.toml that keep its comments and its layout."""

import tomllib
from collections.abc import Collection, Iterator

import tomlkit
from tomlkit.items import InlineTable

TERM_DATES = ("due", "late_penalty", "cutoff")  # a late penalty is refused without a due time


def for_assignments(usual: str, chosen: Collection[str]) -> str:
    """The kit's own course.toml, without the paragraphs that concern only assignments that are left out."""
    project = tomllib.loads(usual)["tournament"]["assignment"]
    kept = []
    for paragraph in usual.strip().split("\n\n"):
        if project not in chosen and ("[tournament" in paragraph or f'"{project}"' in paragraph):
            continue
        if "01-games" not in chosen:
            if "[games" in paragraph:
                continue
            paragraph = paragraph.replace("01-games", min(set(chosen) - {project}, default="my-assignment"))
        kept.append(paragraph)
    return "\n\n".join(kept) + "\n"


def without_dates(text: str) -> tuple[str, list[str]]:
    """The settings for a new term, and the ones that were taken out, each as `assignment: name = value`.

    Deadlines become comments, to be filled in again. Extensions name students, so they are dropped.
    """
    document = tomlkit.parse(text)
    assignments = document.get("assignments", {})
    taken_out = []
    for assignment, terms in assignments.items():
        terms.pop("extensions", None)
        taken_out += [f"{assignment}: sections"] if terms.pop("sections", None) else []
        for name in [name for name in TERM_DATES if name in terms]:
            item = terms[name]
            taken_out.append(f"{assignment}: {name} = {item.as_string()}")
            if isinstance(terms, InlineTable) or isinstance(assignments, InlineTable):
                del terms[name]  # a comment can't stand between braces
            else:
                item.trivia.indent += "# "
    if document.pop("canvas", None):  # or the new class's marks would go to the old class's course
        taken_out.append("[canvas]")
    return tomlkit.dumps(document), taken_out


def strings_in(settings: object) -> Iterator[str]:
    """Every string among these settings. Some name a file of the course, such as a word list."""
    if isinstance(settings, str):
        yield settings
    elif isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from strings_in(value)

"""The packages that the service installs, in the versions that the instructor grades with."""

from importlib.metadata import PackageNotFoundError, distribution, requires

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.course import UserError

# The kit needs these, but neither grading nor an answer does. NumPy, Matplotlib and their like stay,
# because an answer that imports them gets its mark on the instructor's machine.
LEFT_OUT = {
    "alembic",
    "babel",
    "canvasapi",
    "chardet",
    "click",
    "jupyterlab",
    "markdown-it-py",
    "math-core",
    "nbclient",
    "nbgrader",
    "openpyxl",
    "pyyaml",
    "requests",
    "tomlkit",
}
# These are used only if they are installed, as they are beside JupyterLab. This one helps to decode files.
OPTIONAL = ["charset-normalizer"]
# IPython, its kernel and the widgets ask for these, which serve only a person at a notebook.
FRONT_END = {"debugpy", "jedi", "jupyterlab-widgets", "widgetsnbextension"}
ON_THE_SERVICE = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def pinned_requirements(further: list[str]) -> list[str]:
    """The lines of a requirements file that is complete, so pip need not add to it."""
    own = _applying(requires("pegboard-kit") or [], extras=set())
    waiting = [each for each in own if canonicalize_name(each.name) not in LEFT_OUT]
    waiting += [*map(Requirement, OPTIONAL), *map(_installed, further)]
    lines, seen = {}, set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        if (name, *sorted(requirement.extras)) in seen:
            continue
        seen.add((name, *sorted(requirement.extras)))
        try:
            installed = distribution(name)
        except PackageNotFoundError:  # only Linux needs it, and this machine runs something else
            lines[name] = f"{name}{requirement.specifier}"
            continue
        lines[name] = f"{name}=={Version(installed.version).public}"
        needed = _applying(installed.requires or [], requirement.extras)
        waiting += [each for each in needed if canonicalize_name(each.name) not in FRONT_END]
    return sorted(lines.values())


def _applying(lines: list[str], extras: set[str]) -> list[Requirement]:
    environments = [ON_THE_SERVICE | {"extra": extra} for extra in {"", *extras}]
    return [
        requirement
        for requirement in map(Requirement, lines)
        if not requirement.marker or any(map(requirement.marker.evaluate, environments))
    ]


def _installed(name: str) -> Requirement:
    try:
        requirement = Requirement(name)
        installed = distribution(requirement.name)
    except (InvalidRequirement, PackageNotFoundError):
        raise UserError(
            f"course.toml: gradescope.packages: {name!r:.60} is not installed here. Give the name by which "
            "pip installs it, and install it first: Gradescope gets the version that you grade with."
        ) from None
    if installed.read_text("direct_url.json") and "conda" not in (installed.read_text("INSTALLER") or ""):
        raise UserError(
            f"course.toml: gradescope.packages: {name} was installed from a folder or an address, so on "
            "Gradescope pip might find another package of that name. Put its modules beside the lesson."
        )
    return requirement

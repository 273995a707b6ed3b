"""The stage as one HTML file, which needs no other file, no server and no kernel."""

from pathlib import Path
from typing import Any

from autograder.course import stored
from autograder.tournament.standings import TEMPLATES
from pegboard.boards.showing import PAGE as BOARDS

WEB = Path(__file__).with_name("web")
STYLES = (BOARDS / "pieces.css", WEB / "stage.css", WEB / "phone.css")
SCRIPTS = (
    BOARDS / "pieces.js",
    *(WEB / f"{name}.js" for name in ("place", "races", "scenes", "menus", "stage")),
)


def write_stage(path: Path, show: dict[str, Any], key: str) -> None:
    """A browser remembers its place in the show under `key`."""
    styles, scripts = (
        "\n".join(each.read_text(encoding="utf-8") for each in files) for files in (STYLES, SCRIPTS)
    )
    template = TEMPLATES.get_template("stage/web/stage.html")
    page = template.render(show=show, key=key, styles=styles, scripts=scripts)
    stored.write_whole(path, page.encode(errors="replace"))

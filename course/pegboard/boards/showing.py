"""How a board gets into a notebook: as a live widget, followed by a picture of it.

The live board hides the picture. Wherever the widget cannot run, the picture is what is left.
"""

from abc import ABC, abstractmethod
from base64 import b64encode
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from pegboard.boards.picture import View, picture_of
from pegboard.boards.text import text_of

PAGE = Path(__file__).with_name("page")


class Board(ABC):
    """Something to show as the last expression of a cell."""

    script: str  # the file in page/ that draws it

    @abstractmethod
    def view(self) -> View:
        """All that is to be seen, as plain data."""

    @abstractmethod
    def act(self, request: dict[str, Any]) -> None:
        """Do what was asked for in the browser."""

    def __repr__(self) -> str:
        return text_of(self.view())

    def _ipython_display_(self) -> None:
        if _someone_is_there():
            Showing(self)
        else:
            data, metadata = _still(self.view())
            display(data, metadata=metadata, raw=True)


class Showing:
    """A board in the output of one cell."""

    def __init__(self, board: Board) -> None:
        from anywidget import AnyWidget  # slow to load, and only a live notebook needs it
        from traitlets import Dict

        class BoardWidget(AnyWidget):
            _esm = _page("pieces.js", board.script)
            _css = _page("case.css", "pieces.css", "play.css", "replay.css")
            view = Dict().tag(sync=True)

        self._board, self._requests = board, 0
        self._widget = BoardWidget(view=board.view())
        self._widget.on_msg(self._on_request)
        bundle, metadata = self._widget._repr_mimebundle_() or ({}, {})
        display(bundle | {"text/plain": ""}, metadata=metadata, raw=True)
        data, metadata = _still(board.view())
        self._picture = display(data, metadata=metadata, raw=True, display_id=True)

    def _on_request(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        if request["do"] == "drop-picture":  # this front end has no way to hide it
            if self._picture:
                self._picture.update({"text/plain": ""}, raw=True)
            self._picture = None
            return
        try:
            self._board.act(request)
        finally:
            self._requests += 1  # the browser waits for a view that differs from the last
            self._widget.view = view = self._board.view() | {"serial": self._requests}
        if self._picture:
            data, metadata = _still(view)
            self._picture.update(data, metadata=metadata, raw=True)


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """A size for a board, or an error that says what is allowed."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r:.60}")
    return int(value)


def _page(*names: str) -> str:
    return "\n".join((PAGE / name).read_text(encoding="utf-8") for name in names)


def _still(view: View) -> tuple[dict[str, str], dict[str, Any]]:
    png, width = picture_of(view)
    data = {"image/png": b64encode(png).decode(), "text/plain": text_of(view)}
    return data, {"image/png": {"width": width}}


def _someone_is_there() -> bool:
    """nbconvert and nbgrader run cells with input switched off.

    They get no widget, because a page with a widget's state in it fetches scripts from the network.
    """
    request = getattr(get_ipython(), "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))

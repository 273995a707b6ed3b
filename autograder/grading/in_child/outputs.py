"""Collects a cell's outputs from the messages of Jupyter's kernel."""

from base64 import b64encode
from typing import Any

Output = dict[str, Any]

MOST_OUTPUTS = 50  # of each kind, for one cell
MOST_TEXT = 20_000  # characters of each stream, or of an error, for one cell
MOST_DISPLAYED = 2_000_000  # characters of pictures and tables, for one cell
SHOWN = ("text/plain", "text/html", "text/markdown", "text/latex", "image/png", "image/jpeg", "image/svg+xml")


class Outputs:
    """What one cell shows. However much that is, the outputs that decide its points are kept."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.found: list[Output] = []
        self._room = {"stdout": MOST_TEXT, "stderr": MOST_TEXT, "displays": MOST_DISPLAYED}

    def add(self, kind: str, content: dict[str, Any]) -> None:
        """Take in one message."""
        if kind == "stream":
            self._write(content["name"], content["text"])
        elif kind in ("execute_result", "display_data"):
            self._display(kind, content["data"])
        elif kind == "clear_output":
            self.clear()
        elif kind == "error" and self._count(kind) < 3:
            said = {"ename": content["ename"], "evalue": content["evalue"][:MOST_TEXT]}
            traceback = ["\n".join(content["traceback"])[-MOST_TEXT:]]
            self.found.append({"output_type": kind, **said, "traceback": traceback})

    def _write(self, name: str, text: str) -> None:
        room = self._room[name]
        if not text or room < 0:
            return
        self._room[name] -= len(text)
        text = text if len(text) <= room else text[:room] + "\n... (shortened)\n"
        if self.found and self.found[-1].get("name") == name:
            self.found[-1]["text"] += text
        else:
            self.found.append({"output_type": "stream", "name": name, "text": text})

    def _display(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {form: _text(value) for form, value in bundle.items() if form in SHOWN}
        size = sum(map(len, data.values()))
        if size > self._room["displays"]:
            data = {"text/plain": data.get("text/plain", "")[:200]}
        else:
            self._room["displays"] -= size
        if self._count(kind) < MOST_OUTPUTS:
            self.found.append({"output_type": kind, "data": data})

    def _count(self, kind: str) -> int:
        return sum(each["output_type"] == kind for each in self.found)


def _text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)

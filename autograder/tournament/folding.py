"""Outputs that a notebook shows only after a click, because the notebook may be on the projector."""

import secrets
from dataclasses import dataclass
from html import escape

from IPython.display import DisplayHandle, display

FOR_THE_INSTRUCTOR = "For the instructor alone"


def folded(what: str, html: str, attributes: str = "") -> dict[str, str]:
    """The output in each format. Where there is no HTML, nothing can be folded, and so nothing is shown."""
    summary = f'<summary style="cursor: pointer">{escape(what)}: click to open</summary>'
    return {
        "text/html": f"<details{attributes}>{summary}{html}</details>",
        "text/plain": f"{what}: see this output in Jupyter.",
    }


@dataclass(frozen=True, repr=False)
class Folded:
    """Text for the instructor alone."""

    text: str

    def _ipython_display_(self) -> None:
        html = f'<pre class="tex2jax_ignore mathjax_ignore">{escape(self.text)}</pre>'
        display(folded(FOR_THE_INSTRUCTOR, html), raw=True)


class ChangingFold:
    """A fold whose contents are replaced again and again.

    A new output would close an open fold. So the contents are an output of their own, which is hidden unless
    the fold above it is open.
    """

    def __init__(self, what: str) -> None:
        self._name = f"fold-{secrets.token_hex(6)}"
        style = f"<style>body:has(#{self._name}[open]) .{self._name} {{ display: block !important }}</style>"
        self._fold, self._contents = DisplayHandle(), DisplayHandle()
        self._fold.display(folded(what, style, f' id="{self._name}"'), raw=True)
        self._contents.display({"text/plain": ""}, raw=True)

    def update(self, status: str, html: str) -> None:
        """The status is shown even while the fold is closed."""
        hidden = f'<div class="{self._name}" style="display: none">{html}</div>'
        self._contents.update(
            {"text/html": f"<p>{escape(status)}</p>{hidden}", "text/plain": status}, raw=True
        )

    def remove(self) -> None:
        for output in self._fold, self._contents:
            output.update({"text/plain": ""}, raw=True)

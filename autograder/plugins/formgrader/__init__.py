"""Adds the real state beside every total in Formgrader: the penalty, the cause and the members.

`server` gives the pages the outcomes, and `outcomes.js` shows them.
"""

from autograder.plugins.formgrader.marking_page import safe_markdown
from autograder.plugins.formgrader.server import extend_running_server

__all__ = ["extend_running_server", "safe_markdown"]

"""Adds a script to each of Formgrader's pages, and an address at which that script gets the outcomes."""

import json
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, PrefixLoader
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from tornado import web
from traitlets.config import Application

from autograder.commands import migration
from autograder.commands.opening import opened, peek
from autograder.course import SETTINGS, Course, UserError
from autograder.course.errors import CourseIsBusy
from autograder.marks.outcome import PartyOutcome
from autograder.plugins.formgrader.marking_page import MarkingPage
from autograder.reports.status import members_in_words, state_in_words
from autograder.reports.views import gradebook
from autograder.reports.views.gradebook_edits import submitted_notebooks

SCRIPTS = [Path(__file__).with_name(name) for name in ("outcomes.js", "marking_page.js")]
BASE_TEMPLATE = """{% extends "nbgrader/base.tpl" %}
{% block script %}<script src="{{ base_url }}/pegboard/outcomes.js"></script>{% endblock %}"""


def extend_running_server() -> None:
    """Formgrader reads the course's settings while it starts, so this waits until it has started."""
    server = Application.instance() if Application.initialized() else None
    if isinstance(server, ServerApp):
        server.io_loop.add_callback(_extend, server.web_app)


def _extend(application: web.Application) -> None:
    settings = application.settings
    if "nbgrader_jinja2_env" not in settings or isinstance(settings["nbgrader_exporter"], MarkingPage):
        return
    templates = settings["nbgrader_jinja2_env"]
    ours, theirs = DictLoader({"base.tpl": BASE_TEMPLATE}), templates.loader
    templates.loader = ChoiceLoader([ours, PrefixLoader({"nbgrader": theirs}), theirs])
    templates.cache.clear()
    settings["nbgrader_exporter"] = MarkingPage(settings["nbgrader_exporter"])
    routes = {"pegboard/outcomes.js": ScriptHandler, "pegboard/outcomes": OutcomesHandler}
    application.add_handlers(
        ".*$", [(url_path_join(settings["base_url"], path), each) for path, each in routes.items()]
    )


class ScriptHandler(BaseApiHandler):
    @web.authenticated
    def get(self) -> None:
        """Formgrader can be switched to a course that is not Pegboard's, which gets no script."""
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        is_ours = Path(self.coursedir.root, SETTINGS).exists()
        self.write(b"".join(script.read_bytes() for script in SCRIPTS if is_ours))


class OutcomesHandler(BaseApiHandler):
    @web.authenticated
    def get(self) -> None:
        """The outcomes of one `assignment` or of all, or that of one `submission`."""
        course = Course(Path(self.coursedir.root))
        try:
            if submission := self.get_argument("submission", None):
                outcomes = _of_submission(course, submission)
            else:
                outcomes = _refreshed(course, self.get_argument("assignment", None))
            reply = {"assignments": {name: list(map(_as_data, found)) for name, found in outcomes.items()}}
        except UserError as error:
            reply = {"assignments": {}, "error": str(error)}  # type: ignore[dict-item]
        if book := self.settings["nbgrader_gradebook"]:
            book.db.expire_all()  # or Formgrader may go on showing rows as it first read them
        self.set_header("Content-Type", "application/json")
        self.write(json.dumps(reply))


def _refreshed(course: Course, only: str | None) -> dict[str, list[PartyOutcome]]:
    try:
        with opened(course, wait=0) as session:
            return {name: session.current(name) for name in ([only] if only else session.begun())}
    except CourseIsBusy:
        names = [name for name in course.assignments() if course.folders("submitted", name)]
        return {name: peek(course, name) for name in ([only] if only else names)}


def _of_submission(course: Course, row_id: str) -> dict[str, list[PartyOutcome]]:
    if migration.is_needed(course):
        _refreshed(course, None)  # which migrates it
    with gradebook.connected(course.gradebook, writing=False) as book:
        rows = [row for row in submitted_notebooks(book) if row.id == row_id]
    if not rows:
        raise UserError(
            "Other work counts now, so this page can't be marked. Open it again from Manual Grading."
        )
    return {
        rows[0].assignment: [each for each in peek(course, rows[0].assignment) if each.id == rows[0].party]
    }


def _as_data(outcome: PartyOutcome) -> dict[str, Any]:
    assert outcome.history
    return {
        "id": outcome.id,
        "name": outcome.name,
        "members": outcome.members,
        "isTeam": outcome.is_team,
        "status": outcome.status,
        "mark": outcome.mark,
        "outOf": outcome.history.assignment.out_of,
        "points": round(outcome.points, 2),
        "lateness": outcome.lateness.words,
        "notes": state_in_words(outcome) + members_in_words(outcome),
        "comments": {
            each.name: {cell.cell: cell.comment for cell in each.cells if cell.comment}
            for each in outcome.notebooks
        },
        "toReview": {
            each.name: [cell.cell for cell in each.cells if cell.needs_review] for each in outcome.notebooks
        },
    }

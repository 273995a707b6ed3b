"""Runs one of nbgrader's own steps with the course's nbgrader_config.py."""

import copy
import io
import logging
import warnings
from pathlib import Path

from alembic.script import ScriptDirectory
from nbconvert.exporters import NotebookExporter
from nbgrader import api, dbutil
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import SAWarning
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder.course.errors import UserError
from autograder.course.paths import Course, configuration_files

# For each new gradebook, nbgrader would start another process to ask for this, which takes a second.
api.get_alembic_version = lambda: str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


def create_gradebook(path: Path, course_id: str) -> None:
    api.Gradebook(f"sqlite:///{path}", course_id).close()


def configuration(course: Course, **directory: str) -> Config:
    """nbgrader's settings for the course. The keywords are further settings of its CourseDirectory."""
    config = Config()
    for path in configuration_files(course.root):
        config.merge(PyFileConfigLoader(path.name, str(path.parent)).load_config())
    config.CourseDirectory.update(directory)
    return config


def run(step: type, config: Config, **directory: str) -> None:
    """Run a step such as GenerateAssignment quietly, and as nbgrader wrote it, without the kit's plug-ins.

    The keywords are further settings of its CourseDirectory. If it fails, raise the cause that it logged.
    """
    config = copy.deepcopy(config)
    config.CourseDirectory.update(directory)
    converter = step(coursedir=CourseDirectory(config=config), config=config)
    converter.force, converter.exporter_class = True, NotebookExporter
    errors = io.StringIO()
    converter.log = logging.Logger("nbgrader", logging.ERROR)
    converter.log.addHandler(logging.StreamHandler(errors))
    try:
        with warnings.catch_warnings(action="ignore", category=SAWarning):  # about nbgrader's own code
            converter.start()
    except NbGraderException as failure:
        causes = [
            line for line in errors.getvalue().splitlines() if "Error: " in line or "Exception: " in line
        ]
        raise UserError(causes[-1] if causes else str(failure)) from None

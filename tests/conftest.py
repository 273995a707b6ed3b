import gc
import os
import shutil
import signal
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from autograder.commands import setting_up
from autograder.course import Course, clock
from autograder.grading.confinement.choosing import KITS_OWN_CODE
from hosts import host  # noqa: F401 (a fixture)


def pytest_configure():
    # A shell's background job ignores Ctrl-C and passes that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ[KITS_OWN_CODE] = "1"  # so that the tests also run on a machine with no confinement


def pytest_collection_finish():
    gc.freeze()  # or each later collection of garbage walks through all the tests and their libraries


@pytest.fixture(scope="session", autouse=True)
def before_it_is_due():
    """The tests' assignments are due on 1 June 2027."""
    with patch.object(clock, "now", lambda: datetime(2027, 5, 1, tzinfo=UTC)):
        yield


@pytest.fixture
def after_the_cutoff(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2027, 7, 1, tzinfo=UTC))


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course as `pegboard init` does, with a fixed seed and a short wait for hangs."""
    model = setting_up.new_course(tmp_path_factory.mktemp("model"), "[grading]\ncpu = 2\n")
    (model.state / "seed").write_text(os.environ.get("PEGBOARD_TEST_SEED", "a seed for the tests"))

    def make(settings=""):
        root = tmp_path_factory.mktemp("course") / "a course"
        shutil.copytree(model.root, root)
        if settings:
            (root / "course/course.toml").write_text(settings, encoding="utf-8")
        return Course(root)

    return make


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def shared_course(new_course):
    """One course for all the tests of a file."""
    return new_course()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("PEGBOARD_NO_SKIPS") and item.path.suffix == ".py":
        report.outcome = "failed"
    return report

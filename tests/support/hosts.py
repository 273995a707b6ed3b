"""Imitates hosts on which bubblewrap is old, missing or forbidden."""

import shutil

import pytest

from autograder.grading.confinement import Method, bubblewrap, confine, fallbacks
from classroom import ROOT

BWRAP = shutil.which("bwrap")
UID_MAP = "bwrap: setting up uid map: Permission denied"

# It may be installed and still be unable to start, as in Docker.
needs_bubblewrap = pytest.mark.skipif(confine(ROOT).method != Method.BUBBLEWRAP, reason="needs bubblewrap")


def old_bwrap():
    """A script that behaves like version 0.6, which has no --size."""
    refusal = "case \" $* \" in *' --size '*) echo 'bwrap: Unknown option --size' >&2; exit 1; esac"
    return f'{refusal}\nexec {BWRAP} "$@"'


def failing_bwrap(message=UID_MAP):
    return f"echo '{message}' >&2; exit 1"


@pytest.fixture
def host(tmp_path, monkeypatch):
    """Gives this process a `bwrap` script or none, a version of Landlock, and a host's marker files."""

    def become(bwrap=None, landlock=None, files=None):
        folder = tmp_path / "host"
        folder.mkdir(exist_ok=True)
        for name, text in ({"bwrap": f"#!/bin/sh\n{bwrap}\n"} if bwrap else {}).items() | (
            files or {}
        ).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setattr(bubblewrap, "HOST", folder)
        if landlock is not None:
            monkeypatch.setattr(fallbacks, "landlock_version", lambda: landlock)
        confine.cache_clear()

    yield become
    confine.cache_clear()

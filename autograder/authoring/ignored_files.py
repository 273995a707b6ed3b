"""A course's .gitignore. It lists what git may keep, since a roster or an export can have any name."""

from autograder.course import Course

GITIGNORE = """\
# Git keeps only what is listed here, so that no roster, download, packet or export is committed by mistake.
/*
!/.gitignore
!/.github/
!/*.md
!/LICENSE
!/requirements.txt
!/nbgrader_config.py
!/source/
!/assignments/
!/solutions/
!/autograder/
!/course/
/course/*
!/course/*.toml
!/course/*.md
!/course/*.txt
!/course/*.py
!/course/kit-files.json
!/course/tournament.ipynb
.ipynb_checkpoints
__pycache__
.DS_Store
"""
OF_EARLIER_RELEASES = "/course/state/\n.ipynb_checkpoints\n__pycache__\n.DS_Store\n"


def renew_gitignore(course: Course) -> str | None:
    """Replace the lines that an earlier release wrote. Return advice if the teacher has changed those."""
    path = course.root / ".gitignore"
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else OF_EARLIER_RELEASES
    if text.startswith(OF_EARLIER_RELEASES):
        path.write_text(GITIGNORE + text.removeprefix(OF_EARLIER_RELEASES), encoding="utf-8")
    elif "/*" not in text.splitlines():
        return (
            "Your .gitignore may let git keep rosters and exports. `pegboard init` writes one that does not."
        )
    return None

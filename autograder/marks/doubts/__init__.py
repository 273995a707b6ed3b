"""Where the facts don't say which work counts, or how late it is. Each doubt comes with its cure."""

from autograder.marks.doubts.doubt import Doubt, command
from autograder.marks.doubts.times import doubt_about_time
from autograder.marks.doubts.work import doubt_about_work, doubts_about_handins

__all__ = ["Doubt", "command", "doubt_about_time", "doubt_about_work", "doubts_about_handins"]

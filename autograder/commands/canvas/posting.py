"""Posts marks and feedback pages to Canvas, and leaves alone what someone has changed there."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from autograder.commands.canvas.fetching import SAME_TIME
from autograder.commands.export import (
    about_the_rest,
    gone_since_sent,
    is_anyone_withheld,
    outcomes_to_export,
    to_return,
)
from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError
from autograder.course.digests import digest
from autograder.course.words import counted
from autograder.lms import canvas_api
from autograder.lms.canvas_api import CanvasCourse, Interrupted, Refused, Submission
from autograder.marks.assignment import Assignment
from autograder.marks.outcome import PartyOutcome
from autograder.marks.parties import students
from autograder.marks.returning import as_cleared, as_returned, is_news, is_worth_recording, sent_to_lms
from autograder.record.facts import Received, Returned
from autograder.reports.exports import feedback_pages
from autograder.reports.lms_marks import Column, naming
from pegboard.checks.report import printable

EXCUSED = "excused"
COMMENT = "Your feedback is attached. Download it, and open it in a browser. Version "
TRIES = 3  # for one student, if the connection breaks while their mark is being posted

Score = float | str | None  # points, EXCUSED, or None for no mark


@dataclass(frozen=True)
class Post:
    """What Canvas should have for one student."""

    fact: Returned
    user: int  # Canvas's number for them
    before: tuple[Score, ...]  # what it may have now, if nobody has changed it there

    @property
    def score(self) -> Score:
        return _score(self.fact)

    @property
    def comment(self) -> str:
        """It names the page's version, by which a later run knows that the page is there."""
        return COMMENT + digest([self.fact.details, str(self.fact.mark)])[:8]


class Poster:
    def __init__(self, session: OpenCourse, canvas: CanvasCourse, ours: Assignment, overwrite: bool) -> None:
        self.session, self.canvas, self.ours, self.overwrite = session, canvas, ours, overwrite
        self.theirs = canvas.assignment(ours.name)
        _check_points(ours, self.theirs)
        self.canvas_charges = canvas.charges_for_lateness()
        self.submissions = {
            each.user_id: each for each in canvas.submissions(self.theirs, "submission_comments")
        }
        self.left_out: dict[str, str] = {}  # why, by student

    def plan(self, column: Column) -> list[Post]:
        facts, posts = self.session.facts, []
        for student, outcome in column.items():
            submission = self._submission_of(student)
            if submission is None:
                self.left_out[student] = (
                    "Canvas has no such student for this assignment: run `pegboard roster --canvas`"
                )
                continue
            returned = sent_to_lms(facts, self.ours.name, student)
            # A file that was exported since the last post may or may not have been imported.
            last = max((place for place, each in enumerate(returned) if each.way == "canvas"), default=None)
            before = [*([None] if last is None else []), *map(_score, returned[last:])]
            post = Post(as_returned(outcome, student, "canvas"), submission.user_id, tuple(before))
            if conflict := self._not_taken_in(student, outcome, submission) or self.conflict(
                post, submission
            ):
                self.left_out[student] = conflict
            else:
                posts.append(post)
        return self._without_uneven_groups(posts)

    def _not_taken_in(self, student: str, outcome: PartyOutcome, submission: Submission) -> str | None:
        """What Canvas knows, and the record does not, that may make this the wrong mark."""
        facts, history = self.session.facts, outcome.history
        theirs = facts.present_id(submission.user.sis_user_id or "") if submission.user else ""
        if theirs != student and theirs in students(facts):
            return f"their number is that of {theirs} in Canvas: run `pegboard roster --canvas`"
        if outcome.mark is None or not (history and self.ours.has_lesson):
            return None
        cure = f"run `pegboard collect {self.ours.name} --canvas`"
        due = history.deadline.due or history.deadline.cutoff
        is_late = due and any(each.time > due for each in history.handins if each.time)
        for own in filter(None, map(self._submission_of, outcome.members)):  # a team shares both
            upload, later = max((each.id for each in own.attachments), default=0), own.cached_due_date
            if upload and not facts.find(Received, (self.ours.name, upload)):
                return f"Canvas has an attempt that has not been collected: {cure}"
            if self.ours.lateness_costs and is_late and due and later and later >= due + SAME_TIME:
                return f"Canvas has a later due time for them: {cure}"
        return None

    def _submission_of(self, student: str) -> Submission | None:
        """As it was when this command began."""
        number = self.session.facts.canvas_number(student)
        return self.submissions.get(int(number)) if number.isdecimal() else None

    def conflict(self, post: Post, submission: Submission) -> str | None:
        found = _score_in(submission)
        if self.overwrite or found in (post.score, *post.before):
            return None
        return (
            f"someone has made it {_shown(found)} in Canvas, and here it is "
            f"{_shown(post.score)}. --overwrite replaces that"
        )

    def changes(self, post: Post, submission: Submission) -> dict[str, Any]:
        """The request that would make Canvas right, less the page's file. It is empty if Canvas is right."""
        if post.score == EXCUSED:
            return {} if submission.excused else {"submission": {"excuse": True}}
        changes: dict[str, Any] = {}
        charges_twice = self.ours.terms.late_penalty and (
            submission.points_deducted or (self.canvas_charges and submission.late)
        )
        if charges_twice or _score_in(submission) != post.score:
            status = {"late_policy_status": "none"} if charges_twice else {}
            changes = {
                "submission": {"posted_grade": f"{post.fact.mark:.10g}", **status},
                "prefer_points_over_scheme": True,
            }
        ours = [
            each.comment
            for each in submission.submission_comments
            if (each.comment or "").startswith(COMMENT)
        ]
        if ours[-1:] != [post.comment] and is_news(self.session.facts, post.fact):
            changes["comment"] = {"text_comment": post.comment}
        return changes

    def send(self, post: Post) -> None:
        """Look at Canvas again just before each try, so that nothing is overwritten or posted twice."""
        student, files = post.fact.student, []
        if "comment" in self.changes(post, self.submissions[post.user]):
            page = self.session.course.scratch / f"feedback-{self.ours.name}.html"
            if not (pages := feedback_pages(self.session.course, self.ours.name, student)):
                raise Refused("their feedback page could not be written")
            page.write_bytes(pages[min(pages)])
            files.append(self.canvas.upload(self.theirs, post.user, page))
        for tried in range(TRIES + 1):
            submission = self.canvas.submission(self.theirs, post.user)
            if conflict := self.conflict(post, submission):
                raise Refused(conflict)
            if not (changes := self.changes(post, submission)):
                return
            if "comment" in changes:
                changes["comment"]["file_ids"] = files
            try:
                # With a group's mark, Canvas would put the comment on whichever member it graded first.
                if self._grades_groups and "submission" in changes and "comment" in changes:
                    comment = changes.pop("comment")
                    self.canvas.change(self.theirs, post.user, changes)
                    changes = {"comment": comment}
                self.canvas.change(self.theirs, post.user, changes)
                return
            except Interrupted:
                if tried == TRIES:
                    raise

    def has_a_score(self, student: str) -> bool:
        """Whether Canvas had a mark or an excuse for them when this command began."""
        submission = self._submission_of(student)
        return submission is not None and _score_in(submission) is not None

    @property
    def _grades_groups(self) -> bool:
        """Unless it is set to grade them one by one, Canvas gives a member's mark to their whole group."""
        return bool(self.theirs.group_category_id) and not self.theirs.grade_group_students_individually

    def _without_uneven_groups(self, posts: list[Post]) -> list[Post]:
        if not self._grades_groups:
            return posts
        groups, by_user = self.canvas.groups(self.theirs), {post.user: post for post in posts}
        scores = defaultdict[str | None, set[Score]](set)
        dropped = set(map(self.session.facts.canvas_number, self.session.facts.dropped))
        for user in groups.keys() & self.submissions.keys():
            if user in by_user:
                scores[groups[user]] |= {by_user[user].score} - {EXCUSED}
            elif not (self.submissions[user].excused or str(user) in dropped):
                scores[groups[user]].add(None)
        uneven = [post for post in posts if post.score != EXCUSED and len(scores[groups.get(post.user)]) > 1]
        for post in uneven:
            self.left_out[post.fact.student] = (
                "Canvas would give it to group-mates whose marks differ or are not final. "
                'Set "Assign grades to each student individually" there'
            )
        return [post for post in posts if post not in uneven]


def post_marks(course: Course, name: str, partial: bool = False, overwrite: bool = False) -> tuple[str, bool]:
    """Return the report, and whether Canvas now has every mark."""
    course.check_assignment(name)
    canvas = CanvasCourse(course.settings.canvas)
    with opened(course) as session:
        [outcomes] = outcomes_to_export(session, name).values()
        poster = Poster(session, canvas, session.assignment(name), overwrite)
        # The excused go first, since Canvas then keeps their group's mark from them.
        posts = sorted(poster.plan(to_return(outcomes, partial)), key=lambda post: post.score != EXCUSED)
        lines, failure = [], None
        with session.command(f"pegboard export --assignment {name} --canvas"):
            for post in posts:
                student, submission = post.fact.student, poster.submissions[post.user]
                try:
                    if changes := poster.changes(post, submission):
                        if not course.is_dry_run:
                            poster.send(post)
                        page = ", with a feedback page" if "comment" in changes else ""
                        lines.append(
                            f"  {student}  {_shown(_score_in(submission))} -> {_shown(post.score)}{page}"
                        )
                except Refused as error:
                    poster.left_out[student] = str(error)
                    continue
                except (UserError, KeyboardInterrupt) as error:  # what has been posted must still be recorded
                    failure = error
                    break
                if is_worth_recording(session.facts, post.fact):
                    session.record.add(post.fact)
            gone = gone_since_sent(session.facts, name, outcomes)
            for fact in [as_cleared(name, student) for student in sorted(gone)]:
                if is_news(session.facts, fact):
                    session.record.add(fact)
    if isinstance(failure, KeyboardInterrupt):
        raise failure
    lines.insert(0, f"Posted {counted(len(lines), 'mark')} to {poster.theirs.name} in Canvas.")
    lines += [f"Not posted for {student}: {why}" for student, why in poster.left_out.items()]
    if poster.canvas_charges and not poster.ours.terms.late_penalty:
        late = {post.fact.student for post in posts if poster.submissions[post.user].late}
        lines += naming("course.toml has no late penalty, so Canvas takes off its own for", late)
    lines += about_the_rest(name, outcomes, is_returned=True, partial=partial)
    gone = set(filter(poster.has_a_score, gone))
    lines += naming("Clear these in Canvas, which has a mark or an excuse that they no longer have", gone)
    lines += [f"Stopped before the end: {failure}"] if failure else []
    return printable("\n".join(lines)), not (
        failure or poster.left_out or is_anyone_withheld(outcomes, partial)
    )


def _check_points(ours: Assignment, theirs: canvas_api.Assignment) -> None:
    if theirs.grading_type in ("pass_fail", "not_graded"):
        raise UserError(
            f"{theirs.name} takes no points in Canvas ({theirs.grading_type}): have it show points there"
        )
    if round(theirs.points_possible or 0, 2) != round(ours.out_of, 2):
        raise UserError(
            f"{theirs.name} is out of {theirs.points_possible or 0:g} in Canvas, but {ours.name} is out of "
            f"{ours.out_of:g}. Change that in Canvas, or mend its number in course.toml"
        )


def _score(fact: Returned) -> Score:
    return EXCUSED if fact.mark is None and not fact.is_cleared else fact.mark


def _score_in(submission: Submission) -> Score:
    """As it was entered. What Canvas gave missing work by itself is nobody's mark, even once work comes."""
    if submission.excused:
        return EXCUSED
    was_missing = submission.missing or submission.grade_matches_current_submission is False
    if submission.entered_score is None or (was_missing and submission.grader_id is None):
        return None
    return round(submission.entered_score, 2)


def _shown(score: Score) -> str:
    return f"{score:g}" if isinstance(score, float | int) else score or "no mark"

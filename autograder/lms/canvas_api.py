"""Canvas's API. It gives a roster as the table, and attempts as the files, that a download would have."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs
from pydantic import BaseModel, ValidationError

from autograder.course import UserError
from autograder.course.settings import CANVAS_TOKEN, Canvas
from autograder.lms.columns import key_of
from autograder.lms.download import File
from autograder.lms.patient_http import PatientSession
from autograder.lms.system import Origin
from autograder.lms.systems.canvas import is_test_student
from autograder.lms.tables import Table

LARGEST_FILE = 500  # megabytes. A zip may be larger than the work that it holds.
ROSTER_HEADINGS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Email", "Section"]

Model = TypeVar("Model", bound=BaseModel)


class Interrupted(UserError):
    """A request got no proper answer, so Canvas may or may not have carried it out."""


class Refused(UserError):
    """Canvas turned one request down, as it does for a closed grading period or a lack of rights."""


class Named(BaseModel):
    id: int
    name: str = ""


class Enrollment(BaseModel):
    course_section_id: int | None = None


class User(Named):
    sortable_name: str = ""
    sis_user_id: str | None = None
    login_id: str | None = None
    email: str | None = None
    enrollments: list[Enrollment] = []


class Assignment(Named):
    points_possible: float | None = None
    grading_type: str = "points"
    due_at: datetime | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None


class Attachment(BaseModel):
    id: int
    display_name: str
    url: str = ""
    size: int | None = None


class Attempt(BaseModel):
    submitted_at: datetime | None = None
    attachments: list[Attachment] = []


class Comment(BaseModel):
    comment: str | None = None


class Submission(Attempt):
    user_id: int
    user: User | None = None
    submission_history: list[Attempt | None] = []
    submission_comments: list[Comment] = []
    cached_due_date: datetime | None = None
    excused: bool | None = None
    late: bool = False
    missing: bool = False
    grader_id: int | None = None
    grade_matches_current_submission: bool | None = None
    entered_score: float | None = None
    points_deducted: float | None = None


class CanvasCourse:
    def __init__(self, settings: Canvas | None) -> None:
        if settings is None:
            raise UserError("course.toml has no [canvas], with the site's url and the course's number")
        token = os.environ.get(CANVAS_TOKEN, "").strip()
        if not re.fullmatch("[!-~]+", token):
            raise UserError(
                f"set {CANVAS_TOKEN} to an access token, which Canvas makes under Account > Settings"
            )
        self.settings, self._course = settings, f"courses/{settings.course}"
        self._requester = Requester(settings.url, token)
        self._requester._session = PatientSession(self._requester.base_url, token)

    def roster(self) -> Table:
        sections = {each.id: each.name for each in self._list(Named, f"{self._course}/sections")}
        query = {"enrollment_type": ["student"], "include": ["enrollments", "email"]}
        lines = {}
        for line, user in enumerate(self._list(User, f"{self._course}/search_users", **query), start=1):
            own = sorted({sections.get(each.course_section_id or 0, "") for each in user.enrollments} - {""})
            details = user.sortable_name or user.name, user.id, user.sis_user_id, user.login_id, user.email
            lines[line] = [*(str(each or "") for each in details), " and ".join(own)]
        return Table(
            "Canvas",
            ROSTER_HEADINGS,
            lines,
            {key_of(each): place for place, each in enumerate(ROSTER_HEADINGS)},
        )

    def groups(self, assignment: Assignment) -> dict[int, str]:
        """By Canvas's number for each student, the name of their group."""
        groups = self._list(Named, f"group_categories/{assignment.group_category_id}/groups")
        names = [group.name for group in groups]
        return {
            user.id: group.name if names.count(group.name) == 1 else f"{group.name} ({group.id})"
            for group in groups
            for user in self._list(Named, f"groups/{group.id}/users")
        }

    def assignment(self, name: str) -> Assignment:
        if name not in self.settings.assignments:
            raise UserError(f"course.toml: canvas.assignments does not give Canvas's number for {name}")
        path = f"{self._course}/assignments/{self.settings.assignments[name]}"
        return self._get(Assignment, path, override_assignment_dates=False)

    def charges_for_lateness(self) -> bool:
        path = f"{self._course}/late_policy"
        with self._explained(path), suppress(exceptions.ResourceDoesNotExist):  # a course may have no policy
            policy = self._requester.request("GET", path).json()["late_policy"]
            return bool(policy.get("late_submission_deduction_enabled"))
        return False

    def submissions(self, assignment: Assignment, *include: str) -> list[Submission]:
        found = self._list(Submission, self._submissions(assignment), include=["user", *include])
        users = [each.user or User(id=0) for each in found]
        return [
            each
            for each, user in zip(found, users, strict=True)
            if not is_test_student(user.name, user.login_id or "", user.sis_user_id or "")
        ]

    def submission(self, assignment: Assignment, user: int) -> Submission:
        return self._get(
            Submission, f"{self._submissions(assignment)}/{user}", include=["submission_comments"]
        )

    def files_of(self, user: int, attempt: Attempt, folder: Path) -> list[File]:
        """Fetch an attempt's files into a folder, unless a group-mate's attempt has brought them there."""
        files = []
        for attachment in attempt.attachments:
            name = re.sub(r'[/\\:*?"<>|\0]+|^\.+|^$', "_", attachment.display_name)
            prefix, path = f"student_{user}_{attachment.id}_", folder / str(attachment.id)
            refusal = None if path.exists() else self._fetch(attachment, path)
            origin = Origin("canvas", str(user), PurePosixPath(name), "", prefix, attempt.submitted_at)
            files.append(
                File(
                    path, PurePosixPath(prefix + name), replace(origin, upload=attachment.id, refusal=refusal)
                )
            )
        if not files:  # a text or a link, which is a hand-in that holds no work
            (folder / "empty").touch()
            origin = Origin("canvas", str(user), PurePosixPath("text.html"), time=attempt.submitted_at)
            files.append(File(folder / "empty", PurePosixPath(f"student_{user}_text.html"), origin))
        return files

    def upload(self, assignment: Assignment, user: int, page: Path) -> int:
        """Return Canvas's number for a file that a comment can then carry."""
        path = f"{self._submissions(assignment)}/{user}/comments/files"
        with self._explained(path):
            return int(Uploader(self._requester, path, page).start()[1]["id"])

    def change(self, assignment: Assignment, user: int, changes: dict[str, Any]) -> None:
        path = f"{self._submissions(assignment)}/{user}"
        with self._explained(path):
            self._requester.request("PUT", path, _kwargs=combine_kwargs(**changes))

    def _fetch(self, attachment: Attachment, path: Path) -> str | None:
        """Return why the file can't be had, if so."""
        name = f"{attachment.display_name:.100}"
        if (attachment.size or 0) > LARGEST_FILE * 10**6:
            return f"{name} is larger than the limit of {LARGEST_FILE} MB"
        if not attachment.url:
            return f"Canvas gives no address for {name}"
        with self._explained(f"the file {name}"):
            is_canvas = attachment.url.startswith(f"{self.settings.url}/")
            headers = {"Authorization": f"Bearer {self._requester.access_token}"} if is_canvas else {}
            response = self._requester._session.get(attachment.url, headers=headers)
        if response.status_code != 200 or attachment.size not in (None, len(response.content)):
            return f"Canvas did not give {name} whole (status {response.status_code}). Try collecting again"
        path.write_bytes(response.content)
        return None

    def _submissions(self, assignment: Assignment) -> str:
        return f"{self._course}/assignments/{assignment.id}/submissions"

    def _get(self, model: type[Model], path: str, **query: Any) -> Model:
        with self._explained(path):
            return model.model_validate(
                self._requester.request("GET", path, _kwargs=combine_kwargs(**query)).json()
            )

    def _list(self, model: type[Model], path: str, **query: Any) -> list[Model]:
        with self._explained(path):
            pages = PaginatedList(
                lambda _, data: data, self._requester, "GET", path, _kwargs=combine_kwargs(**query)
            )
            return list(map(model.model_validate, pages))

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        """Name the cause of a failed request. No message has a file's address, which holds a secret."""
        url = self.settings.url
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise UserError(
                f"{url} refuses the token in {CANVAS_TOKEN}: it is wrong, or has expired"
            ) from None
        except exceptions.ResourceDoesNotExist:
            raise UserError(f"{url} has no {what}: check the numbers under [canvas] in course.toml") from None
        except exceptions.CanvasException as error:
            if "rate limit exceeded" in str(error).lower():
                raise UserError(f"{url} keeps throttling this token: run the command again later") from None
            if "status code 5" in str(error):
                raise Interrupted(f"{url} has a fault ({error}): run the command again later") from None
            raise Refused(f"{url} refuses the request for {what}: {error!s:.200}") from None
        except (ValidationError, requests.JSONDecodeError, KeyError, AttributeError):
            raise UserError(
                f"{url} does not answer as Canvas does for {what}: is that your Canvas's own address?"
            ) from None
        except requests.RequestException as error:
            raise Interrupted(
                f"the connection to {url} failed ({type(error).__name__}): run the command again"
            ) from None

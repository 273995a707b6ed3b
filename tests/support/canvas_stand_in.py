"""A stand-in for Canvas on loopback, with its pages, late policy, groups, uploads, throttling and faults.

A second server plays the file store to which Canvas redirects.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "7~a-token-for-the-tests"
DUE = "2027-06-01T12:00:00Z"


class StandIn:
    """Course 1, whose assignment 10 is worth 10 points. `fault` may spoil any request: see `Handler`."""

    def __init__(self):
        self.assignment = {"id": 10, "name": "Homework", "points_possible": 10.0, "due_at": DUE}
        self.users, self.submissions, self.groups, self.files = {}, {}, {}, {}
        self.late_deduction = None  # points, if the course has a late policy
        self.page_size, self.fault = 100, lambda method, path: None
        self.requests = []  # each one's method, address and Authorization header
        self._ids = count(9001)
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
        self.url, self.store = (f"http://127.0.0.1:{each.server_port}" for each in self._servers)
        for server in self._servers:
            server.canvas = self
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def enrol(self, number, sis_id, section=1, **details):
        names = {"name": f"Student {number}", "sortable_name": f"{number}, Student", "login_id": f"l{number}"}
        self.users[number] = (
            {"id": number, "sis_user_id": sis_id, "enrollments": [{"course_section_id": section}]}
            | names
            | details
        )
        self.submissions[number] = {
            "user_id": number,
            "cached_due_date": DUE,
            "submission_history": [],
            "submission_comments": [],
        }

    def submit(self, number, time, files):
        """A group's attempt is every member's."""
        attachments = []
        for name, content in files.items():
            self.files[file := next(self._ids)] = content
            url = f"{self.url}/files/{file}/download?verifier=secret"
            attachments.append({"id": file, "display_name": name, "size": len(content), "url": url})
        for member in self.mates(number):
            attempt = {"submitted_at": time, "attachments": attachments}
            self.submissions[member] |= attempt | {"late_policy_status": None}
            self.submissions[member]["submission_history"].append(attempt)

    def mates(self, number):
        return next((members for members in self.groups.values() if number in members), [number])

    def shown(self, number, include=()):
        submission = self.submissions[number]
        is_late = (submission.get("submitted_at") or "") > submission["cached_due_date"]
        is_late = is_late and submission.get("late_policy_status") != "none" and not submission.get("excused")
        entered = submission.get("entered_score")
        deducted = self.late_deduction if is_late and entered is not None else None
        hidden = {"submission_history", "submission_comments"} - set(include)
        return {key: value for key, value in submission.items() if key not in hidden} | {
            "late": is_late,
            "points_deducted": deducted,
            "score": None if entered is None else entered - (deducted or 0),
            **({"user": self.users[number]} if "user" in include else {}),
        }

    def scores(self):
        shown = [self.shown(number) for number in self.submissions]
        scores = {each["user_id"]: "EX" if each.get("excused") else each["score"] for each in shown}
        return {number: score for number, score in scores.items() if score is not None}

    def pages(self, number):
        return [
            self.files[file]
            for each in self.submissions[number]["submission_comments"]
            for file in each["files"]
        ]

    def update(self, number, form):
        grade, excuse = form.get("submission[posted_grade]"), form.get("submission[excuse]") == ["true"]
        is_shared = not (excuse or self.assignment.get("grade_group_students_individually"))
        for member in self.mates(number) if is_shared else [number]:
            submission = self.submissions[member]
            if (grade or excuse) and (member == number or not submission.get("excused")):
                submission |= {"entered_score": grade and float(grade[0]), "excused": excuse, "grader_id": 1}
            if status := form.get("submission[late_policy_status]"):
                submission["late_policy_status"] = status[0]
        if text := form.get("comment[text_comment]"):
            number = min(self.mates(number)) if grade and is_shared else number  # the first that it graded
            files = list(map(int, form.get("comment[file_ids][]", [])))
            self.submissions[number]["submission_comments"].append({"comment": text[0], "files": files})
        return self.shown(number, ["submission_comments"])

    def answer(self, method, path, query, body):
        """The JSON of a request to the API, or None if there is no such thing."""
        include = query.get("include[]", [])
        match method, path.split("/"):
            case "GET", ["courses", "1", "sections"]:
                return [{"id": 1, "name": "A"}, {"id": 2, "name": "B"}]
            case "GET", ["courses", "1", "search_users"]:
                return [each for each in self.users.values() if each["name"] != "Test Student"]
            case "GET", ["courses", "1", "late_policy"] if self.late_deduction:
                return {"late_policy": {"late_submission_deduction_enabled": True}}
            case "GET", ["courses", "1", "assignments", "10"]:
                return self.assignment | {"group_category_id": 5 if self.groups else None}
            case "GET", ["group_categories", "5", "groups"]:
                return [{"id": place, "name": name} for place, name in enumerate(self.groups)]
            case "GET", ["groups", place, "users"]:
                return [self.users[each] for each in list(self.groups.values())[int(place)]]
            case "GET", ["courses", "1", "assignments", "10", "submissions"]:
                return [self.shown(number, include) for number in self.submissions]
            case "GET", ["courses", "1", "assignments", "10", "submissions", number]:
                return self.shown(int(number), include)
            case "PUT", ["courses", "1", "assignments", "10", "submissions", number]:
                return self.update(int(number), parse_qs(body.decode()))
            case "POST", ["courses", "1", "assignments", "10", "submissions", _, "comments", "files"]:
                return {"upload_url": f"{self.store}/upload/{next(self._ids)}", "upload_params": {"key": "k"}}
            case "GET", ["files", file, "create_success"]:
                return {"id": int(file), "url": f"{self.url}/files/{file}/download"}
        return None


class Handler(BaseHTTPRequestHandler):
    """A fault is a status, "drop" to hang up at once, or "drop after" to hang up when the work is done."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        canvas, address = self.server.canvas, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        canvas.requests.append(
            (self.command, f"http://{self.headers['Host']}{address.path}", self.headers["Authorization"])
        )
        fault = canvas.fault(self.command, address.path)
        if isinstance(fault, int):
            reply = fault, b"403 Forbidden (Rate Limit Exceeded)" if fault == 403 else b'{"errors": "no"}', {}
        else:
            reply = (
                None if fault == "drop" else self.reply(canvas, address.path, parse_qs(address.query), body)
            )
        if isinstance(fault, str):
            self.close_connection = True
            return
        status, content, headers = reply
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_PUT = do_POST = do_GET

    def reply(self, canvas, path, query, body):
        match path.split("/")[1:]:
            case ["files", file, "download"]:
                return 302, b"", {"Location": f"{canvas.store}/stored/{file}"}
            case ["stored", file]:
                return (200, canvas.files[int(file)], {}) if int(file) in canvas.files else (404, b"", {})
            case ["upload", file]:
                canvas.files[int(file)] = re.search(rb"(?s)filename=.*?\r\n\r\n(.*)\r\n--", body)[1]
                return 303, b"", {"Location": f"{canvas.url}/api/v1/files/{file}/create_success"}
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, b'{"errors": [{"message": "Invalid access token."}]}', {"WWW-Authenticate": "Bearer"}
        data, headers = canvas.answer(self.command, path.removeprefix("/api/v1/"), query, body), {}
        if isinstance(data, list):
            size, page = (
                min(canvas.page_size, int(query.get("per_page", [10])[0])),
                int(query.get("page", [1])[0]),
            )
            if data[size * page :]:
                headers["Link"] = (
                    f'<{canvas.url}{path}?{urlencode(query | {"page": page + 1}, doseq=True)}>; rel="next"'
                )
            data = data[size * (page - 1) : size * page]
        return 404 if data is None else 200, json.dumps(data).encode(), headers

    def log_message(self, *_):
        pass

"""An HTTP session that waits out throttling and dropped connections, and keeps a token to one API."""

import time
from typing import Any

import requests
from requests.adapters import HTTPAdapter

WAITS = (0.5, 1, 2, 4, 8, 15, 30, 60)  # seconds before each further try
TRIES_WHEN_BROKEN = 6  # an address that does not answer at all is given up on sooner
TIMEOUT = 60  # seconds of silence


class PatientAdapter(HTTPAdapter):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:  # type: ignore[override]
        """A PUT that breaks off may have been carried out, so it is sent again only if throttled."""
        options["timeout"] = TIMEOUT
        for tried, wait in enumerate((*WAITS, None), start=1):
            may_repeat = request.method != "PUT" and tried < TRIES_WHEN_BROKEN
            try:
                response = super().send(request, **options)
                body = response.content
            except requests.RequestException as error:
                if not may_repeat or isinstance(error, requests.exceptions.SSLError):
                    raise
            else:
                status = response.status_code
                is_throttled = status == 429 or (status == 403 and b"rate limit exceeded" in body.lower())
                if not (wait and (is_throttled or (status >= 500 and may_repeat))):
                    break
            time.sleep(wait or 0)
        return response


class PatientSession(requests.Session):
    def __init__(self, api: str, token: str) -> None:
        super().__init__()
        self._api, self._token = api, token
        for scheme in "https://", "http://":
            self.mount(scheme, PatientAdapter())

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        """A redirect gets the token only if it leads back to the API, as the last step of an upload does."""
        prepared_request.headers.pop("Authorization", None)
        if (prepared_request.url or "").startswith(self._api):
            prepared_request.headers["Authorization"] = f"Bearer {self._token}"

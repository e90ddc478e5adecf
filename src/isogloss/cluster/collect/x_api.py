"""Requests to X's API. The token goes to the named host alone, and into no message."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from isogloss.cluster.collect import service
from isogloss.errors import IsoglossError

URL = "https://api.x.com"
STREAM = "/2/tweets/search/stream"
TOKEN = "X_BEARER_TOKEN"
_ADVICE = {
    401: f"Check the token in {TOKEN}.",
    402: "Check the app's credit.",
    403: "Check that the app's access level has the filtered stream, and any --backfill.",
}


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Api:
    def __init__(self, url: str) -> None:
        parts = service.checked_url(url, ("https", "http"), URL)
        is_local = service.is_loopback(parts)
        if parts.scheme == "http" and not is_local:
            raise IsoglossError(f"--url {url}: would send the token unencrypted. Use https://.")
        self._stream = parts._replace(query="").geturl().rstrip("/").removesuffix(STREAM) + STREAM
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if is_local else None))
        self._token = os.environ.get(TOKEN, "").strip().strip("\"'").removeprefix("Bearer ")
        if not re.fullmatch(r"[!-~]+", self._token):
            cause = "is not a token" if self._token else "is not set"
            raise IsoglossError(f"{TOKEN}: {cause}. Set it to the bearer token of your X app.")

    @contextmanager
    def opened(
        self, path: str, query: Mapping[str, Any], body: Any = None
    ) -> Iterator[HTTPResponse]:
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "User-Agent": "isogloss",
        }
        url = f"{self._stream}{path}?{urlencode(query)}".removesuffix("?")
        request = Request(url, body and json.dumps(body).encode(), headers)
        try:
            with self._opener.open(request, timeout=service.SILENCE_SECONDS) as response:
                yield response
        except HTTPError as error:
            advice = _ADVICE.get(error.code, "Check the keywords, and any --url.")
            raise service.refusal("x", error.code, self._detail(error), advice) from None
        except (HTTPException, OSError) as error:
            cause = str(getattr(error, "reason", error))
            raise service.DroppedError(self._hidden(cause)) from None

    def rules(self, query: Mapping[str, Any], body: Any = None) -> dict[str, Any]:
        with self.opened("/rules", query, body) as response:
            try:
                return dict(json.load(response))
            except (ValueError, TypeError):
                raise IsoglossError("x: the answer is not X's JSON. Check --url.") from None

    def explain(self, answer: Mapping[str, Any]) -> str:
        first = (answer.get("errors") or [answer])[0]
        parts = (first.get(name) for name in ("title", "message", "detail", "details", "value"))
        return self._hidden("; ".join(str(part) for part in parts if part))

    def _detail(self, error: HTTPError) -> str:
        try:
            with error:
                return self.explain(json.loads(error.read(1 << 16)))
        except (ValueError, AttributeError, LookupError, HTTPException, OSError):
            return ""

    def _hidden(self, text: str) -> str:
        return text.replace(self._token, "***")[:300]

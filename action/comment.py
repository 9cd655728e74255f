"""Keeps one comment on the pull request up to date."""

import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

_PAGE, _LONGEST = 100, 65_536  # GitHub's limits: comments in a page, characters in a comment.


def main() -> None:
    # Each job and checkout has a comment of its own.
    key = quote(f"{os.environ['GITHUB_JOB']} {os.environ['CHECK_PATH']}", safe="")
    marker = f"<!-- context-doctor {key} -->\n"
    body = marker + Path(os.environ["REPORT"], "check.md").read_text()
    if len(body) > _LONGEST:
        body = body[: _LONGEST - 100].rpartition("\n")[0] + "\n\nThe job's summary has the rest.\n"
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    thread = f"{issues}/{os.environ['PULL_REQUEST']}/comments"
    marked = (comment for comment in _comments(thread) if comment["body"].startswith(marker))
    if ours := next(filter(_is_ours, marked), None):
        if ours["body"].strip() != body.strip():
            _call("PATCH", f"{issues}/comments/{ours['id']}", body)
    elif os.environ["HAS_NEWS"] == "true":
        _call("POST", thread, body)


def _comments(thread: str) -> Iterator[Any]:
    for page in count(1):
        comments = _call("GET", f"{thread}?per_page={_PAGE}&page={page}")
        yield from comments
        if len(comments) < _PAGE:
            return


def _is_ours(comment: Any) -> bool:
    """Anyone can write the marker. A workflow's or an app's token may not ask who it is."""
    author = comment["user"] or {}
    try:
        return bool(author.get("login") == _call("GET", "/user")["login"])
    except HTTPError:
        return author.get("type") == "Bot"


def _call(method: str, path: str, body: str | None = None) -> Any:
    headers = {
        "Accept": "application/vnd.github+json",
        "Authorization": f"Bearer {os.environ['TOKEN']}",
        "Content-Type": "application/json",
    }
    data = None if body is None else json.dumps({"body": body}).encode()
    request = Request(os.environ["GITHUB_API_URL"] + path, data, headers, method=method)
    with urlopen(request, timeout=30) as reply:
        return json.load(reply)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:  # The verdict does not depend on the comment.
        print(
            f"::warning::The comment was not written ({error}). It needs pull-requests: write, "
            "which a pull request from a fork does not get. The job's summary has the report."
        )

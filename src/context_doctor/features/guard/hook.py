"""The guard as a `Stop` hook. Codex and Claude Code show `systemMessage` to the user only."""

import json
import os

from msgspec import Struct

from context_doctor.core.model import Language, Phrase
from context_doctor.features.client_input import failure, read_client_input
from context_doctor.features.guard.view import verdict_of
from context_doctor.features.guard.work import advise_session
from context_doctor.hosts import wait_for_reply
from context_doctor.output.console import print_error
from context_doctor.output.escape import plain


class _Stop(Struct):
    transcript_path: str | None  # None for a session that keeps no log.
    prompt_id: str | None = None
    last_assistant_message: str | None = None


def run_hook(*, host: str | None, threshold: float | None, lang: Language) -> None:
    """A failure goes to standard error, which the client shows only when debugging."""
    try:
        stop = read_client_input(_Stop)
        if not (log := stop.transcript_path):
            return
        if stop.prompt_id or stop.last_assistant_message:
            text = stop.last_assistant_message or ""
            wait_for_reply(log, prompt_id=stop.prompt_id or "", text=text)
        # The log names its own project, and the hook's directory may have been deleted.
        report = advise_session(os.sep, host=host, session=log, threshold=threshold, lang=lang)
    except Exception as error:  # Whatever it is, the client must go on.
        print_error(failure(error, lang))
        return
    if report.compact:
        verdict = verdict_of(report)[0].say(lang) + Phrase(". ", "。").say(lang)
        notice = plain(f"Context Doctor: {verdict}{report.explanation}")
        print(json.dumps({"systemMessage": notice}))

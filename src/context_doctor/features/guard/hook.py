"""The guard as a `Stop` hook. Codex and Claude Code show `systemMessage` to the user only."""

import json
import sys

from context_doctor.core.errors import InputError
from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.view import verdict_of
from context_doctor.features.guard.work import advise_session
from context_doctor.output.console import print_error


def run_hook(*, host: str | None, threshold: float | None, lang: Language) -> None:
    """Run as the hook.

    A failure goes to standard error, which the client shows only when debugging.
    """
    try:
        event = json.loads(sys.stdin.buffer.read())
        log = event["transcript_path"]
        report = advise_session(host=host, session=log, threshold=threshold, lang=lang)
    except InputError as error:
        print_error(error.say(lang))
    except Exception as error:  # Whatever it is, the client must go on.
        cause = Phrase("cannot use the hook's input", "无法使用钩子的输入")
        print_error(f"{cause.say(lang)}: {type(error).__name__}")
    else:
        if report.compact:
            verdict = verdict_of(report)[0].say(lang) + Phrase(". ", "。").say(lang)
            print(json.dumps({"systemMessage": f"Context Doctor: {verdict}{report.explanation}"}))

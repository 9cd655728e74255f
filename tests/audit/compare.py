"""Put a report and the real host's answer in one form."""

import os

from tests.rig.dsh_oracle import figures


def reported(report, home):
    """The instructions and skills of a report, as `dsh_oracle.figures` gives them."""
    instructions, skills = report.injected.instructions, report.injected.skills

    def label(path):
        if path.startswith(f"{home}/"):
            return f"~/{os.path.relpath(path, home)}"
        return os.path.relpath(path, instructions.root)

    return {
        "instructions": {
            "paths": [label(file.path) for file in instructions.files],
            "bytes": instructions.block_bytes,
            "tokens": instructions.block_tokens,
        },
        "skills": {
            "names": [skill.name for skill in skills.items],
            "bytes": skills.block_bytes,
            "tokens": skills.block_tokens,
        },
    }


def expected(answer):
    instructions, skills = answer["instructions"], answer["skills"]
    return {
        "instructions": {
            "paths": [path.removeprefix("./") for path in instructions["paths"]],
            "bytes": instructions["bytes"],
            "tokens": instructions["tokens"],
        },
        "skills": {key: skills[key] for key in ("names", "bytes", "tokens")},
    }


def first_request_total(run):
    parts = figures(run)
    return sum(parts[part]["tokens"] for part in ("system", "tools", "instructions", "skills"))

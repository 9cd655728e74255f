"""Rewrite the report's JSON Schema from its types: `python -m scripts.report_schema`."""

import json
from pathlib import Path

import msgspec

from context_doctor import Report

PATH = Path(__file__).resolve().parents[1] / "docs" / "report.schema.json"


def render() -> str:
    return json.dumps(msgspec.json.schema(Report), indent=1) + "\n"


if __name__ == "__main__":
    PATH.write_text(render(), "utf-8")

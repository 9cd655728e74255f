"""Compare the estimate of Claude's tokens with ctok, on real projects.

    python3.12 -m venv /tmp/ctok && /tmp/ctok/bin/pip install . ctok numpy
    /tmp/ctok/bin/python -m benchmarks.claude_tokens PROJECT... [--fit]

ctok needs Python 3.12, so this is not among the other benchmarks. Give it the unpacked corpus.
`--fit` also prints the weights for `core/estimate.py` that suit these projects best.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import ctok
import splintr

from context_doctor.core.estimate import features
from context_doctor.core.tree import Disk
from context_doctor.hosts import open_host
from context_doctor.hosts.interface import Setup

MEDIAN, WORST = 0.03, 0.12
# A model of each vocabulary, and ctok's name for that vocabulary.
VERSIONS = {"claude-opus-4-7": "5.0", "claude-opus-4-6": "3.0"}
_SMALLEST = 300  # Characters. Below that, rounding is most of the error.


class Sample(NamedTuple):
    kind: str
    text: str
    estimate: int


def samples(project: str, model: str, home: str) -> Iterator[Sample]:
    """Each instruction file and catalog that the audit reports, in any directory."""
    host = open_host("claude", Setup(Disk(), {"HOME": home, "ANTHROPIC_MODEL": model}))
    for directory, folders, files in os.walk(os.path.realpath(project)):
        if not host.landmarks().isdisjoint([*folders, *files]):
            context = host.predict(directory)
            yield from (
                Sample("instructions", f.sent, f.tokens) for f in context.instructions.files
            )
            skills = [skill for skill in context.catalog.skills if not skill.stock]
            lines = (f"- {s.name}: {s.sent}\n" if s.sent else f"- {s.name}\n" for s in skills)
            yield Sample("catalogs", "".join(lines), sum(skill.tokens for skill in skills))


def fitted(texts: list[str], counts: list[int]) -> list[float]:
    """The weights with the least squared relative error."""
    import numpy

    encode = splintr.Tokenizer.from_pretrained("cl100k_base").encode_ordinary
    rows = numpy.array([features(text, encode(text)) for text in texts]) / numpy.array([counts]).T
    return numpy.linalg.lstsq(rows, numpy.ones(len(texts)))[0].round(3).tolist()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("projects", nargs="+")
    parser.add_argument("--fit", action="store_true")
    args, missed = parser.parse_args(), False
    for model, version in VERSIONS.items():
        frame = ctok.token_count("a", version) - 1
        with tempfile.TemporaryDirectory() as home:
            found = {s for project in args.projects for s in samples(project, model, home)}
        truth = {
            s: ctok.token_count(s.text, version) - frame for s in found if len(s.text) >= _SMALLEST
        }
        for kind in sorted({sample.kind for sample in truth}):
            errors = [abs(s.estimate / tokens - 1) for s, tokens in truth.items() if s.kind == kind]
            missed |= median(errors) > MEDIAN or max(errors) > WORST
            result = f"median {median(errors):.2%}, worst {max(errors):.1%}"
            print(f"{model} {kind} ({len(errors)}): {result}")
        if args.fit:
            print(model, fitted([sample.text for sample in truth], list(truth.values())))
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())

"""The map of 2,000 instruction files: the time to write it and to paint it, and its figures."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measure import COMMAND, Row, environment, race, run_once
from tests.rig.accessibility import serious_faults
from tests.rig.html_page import chromium, figures_shown, figures_wanted, visit
from tests.rig.many_files import instruction_files

CHECK = [COMMAND, "check", "--host", "all", "--budget", "8000", "--format"]


def run(scratch: Path) -> Iterator[Row]:
    root, home, file = scratch / "repository", scratch / "home", scratch / "map.html"
    home.mkdir()
    for name, text in instruction_files(2000).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run(["git", "init", "-q", root], check=True)
    formats = ("html", "json")
    page, data = race(*(partial(run_once, [*CHECK, f], root, home) for f in formats), rounds=3)
    ratio = f"{page.seconds / data.seconds:.2f}x ({page.seconds:.1f} s)"
    yield Row("`check --format html` over `json`, 2,000 files, three hosts", ratio)

    output = partial(subprocess.run, cwd=root, env=environment(home), capture_output=True)
    markup, verdict = (output([*CHECK, name]).stdout for name in formats)
    file.write_bytes(markup)
    yield from page_rows(file, figures_wanted(json.loads(verdict)))


def page_rows(file: Path, wanted: dict[tuple[str, str], str]) -> Iterator[Row]:
    with chromium() as browser:
        times = []
        for _ in range(5):
            with visit(browser, file) as seen:
                times.append(seen.paint_seconds())
        paint, megabytes = median(times), file.stat().st_size / 1e6
        yield Row(
            "Painting that map", f"{paint:.2f} s, {megabytes:.1f} MB", "at most 1 s", paint <= 1
        )
        with visit(browser, file) as seen:
            faults = len(serious_faults(seen.page) + seen.errors + seen.requests[1:])
            yield Row("Its axe-core faults, errors and requests", str(faults), "0", not faults)
            equal = len(figures_shown(seen.page, wanted).items() & wanted.items())
            what = "Its directories' figures that equal the JSON's"
            yield Row(what, f"{equal:,} of {len(wanted):,}", "all", equal == len(wanted))

"""Take docs/images/map.png from the corpus. Run `python -m scripts.screenshot_map`."""

import subprocess
import tempfile
from pathlib import Path

from context_doctor.features.check.map.view import map_view
from context_doctor.features.check.work import check_repository
from context_doctor.output.html import render
from tests.rig.html_page import chromium, visit
from tests.rig.installed import REPOSITORY, unpack

SIZE = (1360, 900)


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        root = unpack("deer-flow", Path(name).resolve())
        subprocess.run(["git", "init", "-q", root], check=True)
        verdict = check_repository(root, host="all", budget=14_500, breakdown=True)
        page = root / "map.html"
        page.write_text(render(map_view(verdict, "en")), "utf-8")
        with visit(browser, page, size=SIZE, device_scale_factor=1.25) as seen:
            seen.page.screenshot(path=REPOSITORY / "docs/images/map.png", animations="disabled")


if __name__ == "__main__":
    main()

"""Take docs/images/guard.png. Run `python -m scripts.screenshot_guard` in the repository's root."""

import tempfile
from pathlib import Path

from tests.rig.dsh_web import COMPOSER, open_page, send, web_host
from tests.rig.guard_page import tooltip
from tests.rig.installed import LINES, REPOSITORY, dsh_command
from tests.rig.plugin import RING, install_into
from tests.rig.provider import Reply

BILLS = (520_000, 560_000)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        home, dsh = Path(name).resolve(), dsh_command(LINES[0])
        install_into(home, dsh, "web")
        replies = [Reply(prompt_tokens=tokens) for tokens in BILLS]
        with (
            web_host(home, home=home, replies=replies, dsh=dsh) as host,
            open_page(host, size=(1440, 800), scale=1.25) as page,
        ):
            for _ in BILLS:
                send(page, "Go on.", timeout=300)
            page.locator(f"{RING} span").wait_for()
            tooltip(page).get_by_text("turns are left").wait_for()
            box = page.locator(COMPOSER).bounding_box()
            left, top = box["x"] - 24, box["y"] - 56
            clip = {"x": left, "y": top, "width": box["width"] + 48, "height": 800 - top}
            file = REPOSITORY / "docs" / "images" / "guard.png"
            page.screenshot(path=file, clip=clip, animations="disabled")


if __name__ == "__main__":
    main()

"""Remakes the README's screenshots from the real app, reading the sample round with the shipped models.

python -m tools.screenshots
"""

import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from scorer.assets import asset_folder
from tests.support.browsers import LOCALES, PHONE, QUIET
from tests.support.servers import LiveServer

FOLDER = Path(__file__).parent.parent / "docs" / "images"
TALL_PHONE: dict[str, Any] = {**PHONE, "viewport": {"width": 360, "height": 860}}
SCALE = 1.2
GAP = 20


def screens(page: Page) -> Iterator[bytes]:
    """The start page, a checked photo, the picker and the receipt."""
    page.goto("/", wait_until="networkidle")
    yield page.screenshot()

    page.click(".button.primary")
    page.wait_for_selector("#dock")
    round_url = page.url
    for seat, name in enumerate(("north.jpg", "south.jpg")):
        page.locator(f"#seat-{seat} [type=file]").first.set_input_files(
            asset_folder("static") / "sample" / name
        )
        page.wait_for_selector(f"#pile-{seat}")
    page.request.post(round_url, form={"go-0": "1"})
    page.goto(round_url, wait_until="networkidle")
    page.evaluate("document.querySelector('#seat-0').scrollIntoView()")
    yield page.screenshot()

    for path in ("/1/picker", "/receipt"):
        page.goto(round_url + path, wait_until="networkidle")
        yield page.screenshot()


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = pictures[0].size
    strip = Image.new("RGB", (len(pictures) * (width + GAP) + GAP, height + 2 * GAP), "#2a4a3c")
    for place, picture in enumerate(pictures):
        strip.paste(picture, (GAP + place * (width + GAP), GAP))
    return strip


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        LiveServer(Path(data)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=list(QUIET))
        for language, locale in LOCALES.items():
            page = browser.new_page(
                **TALL_PHONE, locale=locale, base_url=server.url, device_scale_factor=SCALE
            )
            strip = side_by_side([Image.open(io.BytesIO(png)) for png in screens(page)])
            strip.save(path := FOLDER / f"app-{language}.webp", quality=70, method=6)
            print(f"{path.name}: {path.stat().st_size // 1000} KB")
        browser.close()


if __name__ == "__main__":
    main()

"""Remakes the README's screenshots from the real app, reading the sample piles with the shipped models.

python -m tools.screenshots
"""

import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.browsers import LOCALES, PHONE, QUIET
from tests.support.servers import LiveServer
from tests.support.thumbs import WON, ApiGame, Thumb
from tests.table.tables import sample_table

FOLDER = Path(__file__).parent.parent / "docs" / "images"
PLAYERS = {"en": ("Ann", "Minsu"), "ko": ("할머니", "민수")}
SCALE = 1.2
GAP = 20


def screens(thumb: Thumb, game_url: str) -> Iterator[bytes]:
    """Yield the first step, a photo of the table, the calls and the result, and then typed points."""

    def shot() -> bytes:
        thumb.page.wait_for_load_state("networkidle")
        thumb.page.mouse.move(0, 0)  # a pointer would light the key that it rests on
        return thumb.page.screenshot()

    thumb.begin(game_url)
    yield shot()

    thumb.photograph_table(sample_table())
    thumb.reach("table")
    yield shot()

    thumb.press("[name=owners]")
    thumb.reach("calls")
    yield shot()

    thumb.call(0, go=1)
    thumb.reach("result")
    yield shot()

    thumb.save()
    thumb.next_round()
    thumb.type_points(1, 8)
    thumb.tap("1 Go")
    thumb.page.wait_for_selector("body:not(.previewing) #save [data-amount]")
    yield shot()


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
            phone: dict[str, Any] = {**PHONE, "locale": locale, "device_scale_factor": SCALE}
            game = ApiGame(server, PLAYERS[language], rules="korean", **WON)
            shots = screens(Thumb(browser.new_page(**phone), language), game.url)
            strip = side_by_side([Image.open(io.BytesIO(png)) for png in shots])
            strip.save(path := FOLDER / f"app-{language}.webp", quality=70, method=6)
            print(f"{path.name}: {path.stat().st_size // 1000} KB")
        browser.close()


if __name__ == "__main__":
    main()

"""Measures the app for phones in Chromium, with its files already on the phone.

    python -m benchmarks.phone [--site dist/phone] [--runs 5] [--photos 50]

Build the site first with `make phone`. It exits with 1 if a target is missed. docs/benchmarks.md says
what each measure includes.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.detect_speed import seconds, upload, write_pile
from scorer.limits import MEGABYTE
from scorer.training.data import read_deck
from scorer.training.scenes.printing import Printing
from tests.phone.phones import FramedThumb, Phone, StaticHost, camera_showing
from tests.support.browsers import chromium_starter
from tests.support.needs import CHECKOUT
from tests.support.servers import ServerProcess
from tools.clips import as_jpeg, lay_pile, steady_clip
from tools.phone.__main__ import parts_cache
from tools.phone.runtime import prepared_parts
from tools.phone.site import LISTING

ROUND = {"winner": "North", "players": [{"name": "North", "points": 7}, {"name": "South"}]}

# Pyodide as it comes from npm, in a worker. Both start-ups count from the start of the navigation.
BARE_PYODIDE = """() => new Promise((resolve) => {
  const script = `import {loadPyodide} from "${new URL("pyodide.mjs", location)}";
    (await loadPyodide()).runPython("1"); postMessage(0);`;
  const url = URL.createObjectURL(new Blob([script], {type: "text/javascript"}));
  const worker = new Worker(url, {type: "module"});
  worker.onmessage = () => resolve(performance.now());
})"""
GAME_SHOWN = """() => document.querySelector("#cover").hidden
  && document.querySelector("iframe").contentDocument.querySelector("#standings") && performance.now()"""

# Notes in the shell when each page is tapped, and when the next is drawn or the same one has changed.
NOTE_TAPS = """if (top !== self) {
  const now = () => performance.timeOrigin + performance.now();
  const shown = () => requestAnimationFrame(() => {
    if (top.tapped) (top.taps ??= []).push(now() - top.tapped);
    top.tapped = null;
  });
  addEventListener("click", () => (top.tapped = now()), true);
  addEventListener("DOMContentLoaded", () => {
    shown();
    const save = document.querySelector("#save");
    if (save) new MutationObserver(() => save.querySelector("[data-amount]") && shown())
      .observe(save, {childList: true, subtree: true, characterData: true});
  });
}"""
NOTE_LOCK = """if (top !== self) {
  const fetchAsUsual = fetch;
  window.fetch = (url, options) => {
    if (String(url).endsWith("/frame")) top.firstFrame ??= top.performance.now();
    if (String(url).endsWith("/finish")) top.lock ??= top.performance.now() - top.firstFrame;
    return fetchAsUsual(url, options);
  };
}"""


def download_megabytes(site: Path, *groups: str) -> float:
    files = json.loads((site / LISTING).read_bytes())["files"]
    return sum(file["bytes"] for file in files if file["group"] in groups) / MEGABYTE


def start_up_seconds(phone: Phone, game_url: str, runs: int) -> tuple[float, float]:
    """Return the medians of the app and of a bare Pyodide, which take turns. The first turn warms up."""
    bare_host = StaticHost(prepared_parts(parts_cache()) / "pyodide")
    phone.app.goto(game_url)
    ours, bare = [], []
    for _ in range(runs + 1):
        phone.page.goto(bare_host.url)
        bare.append(phone.page.evaluate(BARE_PYODIDE))
        ours.append(phone.open().page.wait_for_function(GAME_SHOWN).json_value())
    bare_host.stop()
    return median(ours[1:]) / 1000, median(bare[1:]) / 1000


def tap_milliseconds(phone: Phone, game_url: str, rounds: int) -> list[float]:
    """Play typed rounds: next round, winner, points, save. The first round warms up."""
    thumb = FramedThumb(phone.app)
    phone.app.goto(game_url)
    for number in range(rounds + 1):
        if number == 1:
            phone.page.evaluate("window.taps = []")
        thumb.next_round()
        thumb.type_points(number % 2, 7)
        phone.app.wait_for_selector("#save [data-amount]")
        thumb.save()
    return phone.page.evaluate("taps")


def photo_seconds(phone: Phone, photo: Path, folder: Path, runs: int) -> tuple[float, float]:
    """Return the medians of the phone and of the server, which take turns. Two turns warm up."""
    ours, theirs = [], []
    with ServerProcess(folder / "data", "--http") as server:
        for _ in range(runs + 2):
            _, answer, milliseconds = phone.request("api/detect", photo=photo.read_bytes())
            assert len(answer["cards"]) > 20
            ours.append(milliseconds / 1000)
            theirs.append(seconds(upload(server.port, photo)))
    return median(ours[2:]), median(theirs[2:])


def lock_seconds(phone: Phone, game_url: str, runs: int) -> list[float]:
    thumb, locks = FramedThumb(phone.app), []
    for _ in range(runs):
        thumb.begin(game_url).open("0/live")
        locks.append(phone.page.wait_for_function("window.lock", polling=200).json_value() / 1000)
        phone.app.wait_for_url(lambda url: not url.endswith("/live"))
        phone.page.evaluate("window.lock = window.firstFrame = null")
    return locks


def memory_megabytes(phone: Phone, game_url: str, photo: Path, count: int) -> list[float]:
    """Give the photo to `count` rounds through the page, and measure the page's process after each."""
    thumb, sizes = FramedThumb(phone.app), []
    for _ in range(count):
        phone.app.goto(game_url.partition("/g/")[0] + "/")
        phone.app.locator("form[action$='/round'] button").first.evaluate("button => button.form.submit()")
        thumb.reach("cards")
        phone.app.set_input_files("[data-upload*='/0/photos'][capture]", photo)
        thumb.reach("piles")
        pages = [each for each in phone.processes() if "--type=renderer" in " ".join(each.cmdline())]
        sizes.append(max(each.memory_full_info().pss for each in pages) / MEGABYTE)
    return sizes


def steady_pile() -> list[bytes]:
    """Twenty overlapped cards in a shaking hand, at the 30 frames a second of Chromium's fake camera."""
    rng = np.random.default_rng(0)
    printing = Printing(rng, read_deck(CHECKOUT / "tests" / "data" / "deck"), 240, vary=False)
    scene = lay_pile(
        rng, [printing.face(int(each)) for each in rng.permutation(48)[:20]], "overlapped", "cloth"
    )
    frames = [as_jpeg(frame.pixels) for frame in steady_clip(scene, 2.5).frames(rate=10)]
    return [frame for frame in frames + frames[::-1] for _ in range(3)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=CHECKOUT / "dist" / "phone")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--photos", type=int, default=50)
    options = parser.parse_args()
    met: list[bool] = []

    def report(measure: str, result: str, within_target: bool) -> None:
        met.append(within_target)
        print(f"{measure:12}{result}{'' if within_target else '  MISSED'}", flush=True)

    first = download_megabytes(options.site, "pages", "python")
    whole = first + download_megabytes(options.site, "vision")
    report("download", f"{whole:.1f} MB, {first:.1f} MB before typed points", whole <= 30 and first <= 15)

    with tempfile.TemporaryDirectory() as scratch, chromium_starter() as start:
        folder, host = Path(scratch), StaticHost(options.site)
        write_pile(photo := folder / "pile.jpg")
        camera = camera_showing(folder / "pile.mjpeg", *steady_pile())
        phone = Phone(start, folder / "profile", host.url, *camera).open().installed()
        host.stop()
        phone.context.add_init_script(NOTE_TAPS + NOTE_LOCK)
        game = phone.api("games", {"players": ["North", "South"]})
        for _ in range(20):
            phone.api(f"games/{game['id']}/rounds", ROUND)

        ours, bare = start_up_seconds(phone, game["url"], options.runs)
        limit = 1.5 * bare + 2
        report(
            "start-up", f"{ours:.2f} s; a bare Pyodide {bare:.2f} s, so at most {limit:.2f} s", ours <= limit
        )

        taps = tap_milliseconds(phone, game["url"], options.runs)
        report("a tap", f"median {median(taps):.0f} ms, slowest {max(taps):.0f} ms", median(taps) <= 100)

        ours, server = photo_seconds(phone, photo, folder, 2 * options.runs)
        report(
            "a photo",
            f"{ours / server:.1f} times: {ours:.2f} s, the server {server:.3f} s",
            ours <= 6 * server,
        )

        locks = lock_seconds(phone, game["url"], options.runs)
        report("live lock", f"median {median(locks):.1f} s, slowest {max(locks):.1f} s", median(locks) <= 4)

        phone.context.close()
        phone = Phone(start, folder / "profile", host.url).open().installed()
        sizes = memory_megabytes(phone, game["url"], photo, options.photos)
        fifths = [float(np.median(part)) for part in np.array_split(sizes, 5)]
        flat = fifths[-1] <= 1.05 * fifths[1]
        report(
            "memory",
            " ".join(f"{size:.0f}" for size in fifths) + " MB, by fifths",
            fifths[-1] <= 500 and flat,
        )
        phone.context.close()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

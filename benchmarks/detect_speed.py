"""A 12-megapixel JPEG of 25 cards through POST /api/detect, beside a stock YOLO11n. Needs the train extra."""

import argparse
import http.client
import io
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from scorer.training.data import read_deck
from scorer.training.scenes.composer import Setting, compose
from scorer.training.scenes.played import lay_table, photograph, play_round
from scorer.training.scenes.printing import Printing
from tests.support.needs import CHECKOUT
from tests.support.servers import SCORER, ServerProcess

DECK = CHECKOUT / "tests" / "data" / "deck"


def write_pile(file: Path) -> None:
    rng = np.random.default_rng(0)
    printing = Printing(rng, read_deck(DECK), 480, vary=False)
    faces = [printing.face(int(index)) for index in rng.permutation(48)[:25]]
    scene = compose(rng, faces, Setting(4032, 3024, "overlapped", tilt=0.2, surface="cloth"), [])
    save_as_a_phone_would(rng, scene.pixels, file)


def write_table(file: Path) -> None:
    rng = np.random.default_rng(0)
    setting = Setting(4032, 3024, "overlapped", fill=0.92, tilt=0.2, surface="cloth")
    scene = photograph(rng, lay_table(rng, play_round(rng, 3)), read_deck(DECK), setting, [])
    save_as_a_phone_would(rng, scene.pixels, file)


def save_as_a_phone_would(rng: np.random.Generator, pixels: np.ndarray, file: Path) -> None:
    """Sensor noise brings the file to a phone's size, which decides the time that decoding takes."""
    noisy = pixels + rng.standard_normal(pixels.shape, np.float32) * 3
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(file, quality=92)


def upload(port: int, file: Path, **fields: str) -> Callable[[], int]:
    """The function posts the photo, and gives the number of cards read."""
    boundary, body = encode_multipart(
        {"photo": FileStorage(io.BytesIO(file.read_bytes()), file.name), **fields}
    )

    def post() -> int:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request(
            "POST", "/api/detect", body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        )
        return len(json.load(connection.getresponse())["cards"])

    return post


def seconds(work: Callable[[], object]) -> float:
    time.sleep(0.1)  # lets the other side's threads fall idle
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder, ServerProcess(Path(folder, "data"), "--http") as server:
        file, table_file = Path(folder, "pile.jpg"), Path(folder, "table.jpg")
        write_pile(file)
        write_table(table_file)
        cold = [
            seconds(lambda: subprocess.run([*SCORER, "detect", file], check=True, capture_output=True))
            for _ in range(3)
        ]
        ours, ours_table = upload(server.port, file), upload(server.port, table_file, table="true")
        process, memory = psutil.Process(server.process.pid), []

        os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
        from ultralytics import YOLO

        yolo = YOLO("yolo11n.yaml")
        sides = (ours, lambda: yolo.predict(file, imgsz=640, verbose=False), ours_table)
        times = []
        for _ in range(runs + 3):
            times.append([seconds(side) for side in sides])
            memory.append(process.memory_info().rss)
        own, peer, table = (statistics.median(side) for side in zip(*times[3:], strict=True))
        print(f"photo               {file.stat().st_size / 1e6:.1f} MB, {ours()} cards read")
        print(f"POST /api/detect    {own * 1000:.0f} ms (median of {runs})")
        print(f"YOLO11n at 640 px   {peer * 1000:.0f} ms")
        print(f"ratio               {own / peer:.2f}")
        print(f"a whole table       {table * 1000:.0f} ms, {ours_table()} cards read")
        print(f"table over pile     {table / own:.2f}")
        print(f"server memory       {max(memory) / 1e6:.0f} MB between requests")
        print(f"cold scorer detect  {statistics.median(cold):.2f} s")


if __name__ == "__main__":
    main()

"""Input past each limit must be refused within a cap on time and memory. Also times `scorer --help`."""

import json
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import zlib

from PIL import Image

from scorer import limits
from tests.support.http import fetch, upload
from tests.support.pictures import jpeg_claiming, saved
from tests.support.servers import SCORER, ServerProcess

MOST_SECONDS = 1.0
MOST_MEGABYTES = 300


def png_claiming(side: int) -> bytes:
    data = bytearray(saved(Image.new("RGB", (16, 16)), "PNG"))
    struct.pack_into(">II", data, 16, side, side)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)


def round_with(**north: object) -> dict[str, object]:
    return {"winner": "North", "players": [{"name": "North", **north}, {"name": "South"}]}


def main() -> int:
    rounds = {
        "50 MB of JSON": b" " * 50 * limits.MEGABYTE,
        "JSON 500,000 deep": b"[" * 500_000,
        "a number of 500,000 digits": b"9" * 500_000,
        "a name of 500,000 letters": round_with(name="x" * 500_000),
        "100,000 cards": round_with(cards=["1-pi"] * 100_000),
        "50,000 unknown cards": round_with(cards=[f"x{number}" for number in range(50_000)]),
        "50,000 players": {"players": [{"name": "x"}] * 50_000},
    }
    photos = {
        "an upload of 201 MB": bytes(limits.UPLOAD_BYTES + limits.MEGABYTE),
        "a JPEG of 3,600 megapixels": jpeg_claiming(60_000, 60_000),
        "a PNG of 10,000 megapixels": png_claiming(100_000),
        "a JPEG that needs 1.3 GB": jpeg_claiming(16_500, 12_700, progressive=True, subsampling=0),
    }
    within = True
    print(f"{'input':<30}{'status':<8}{'code':<20}{'ms':>6}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder) as server:
        for send, path, inputs in ((fetch, "/api/score", rounds), (upload, "/api/detect", photos)):
            for name, body in inputs.items():
                start = time.perf_counter()
                status, answer = send(server.url + path, body)
                seconds, megabytes = time.perf_counter() - start, server.peak_megabytes()
                code = json.loads(answer)["errors"][0]["code"]
                print(f"{name:<30}{status:<8}{code:<20}{seconds * 1e3:>6.0f}{megabytes:>9.0f}")
                within &= 400 <= status < 500 and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    print(f"All within {MOST_SECONDS:g} s and {MOST_MEGABYTES} MB: {'yes' if within else 'NO'}")

    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([*SCORER, "--help"], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    print(f"scorer --help: {statistics.median(times) * 1e3:.0f} ms (median of {len(times)})")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())

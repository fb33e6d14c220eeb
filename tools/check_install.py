"""Installs the project as users do, outside the checkout, and tries it: `python -m tools.check_install`.

Once from a wheel built here, and once from the last commit with `pip install git+file://...`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin

from PIL import Image

from tests.support.http import fetch, upload
from tests.support.pictures import QUICK, saved
from tests.support.servers import ServerProcess

CHECKOUT = Path(__file__).resolve().parents[1]
SAMPLE = CHECKOUT / "static" / "sample" / "north.jpg"
MOST_MEGABYTES = 500
BLOCK_BYTES = 4096  # a file takes whole blocks of the disk


def run(*command: str | Path, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def require(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"The install check failed: {fault}")


def check(source: str, folder: Path) -> str:
    environment = folder / "environment"
    venv.create(environment, with_pip=True)
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    pip = (scripts / "python", "-m", "pip", "--disable-pip-version-check")
    run(*pip, "install", "--quiet", source, folder=folder)

    packages = {
        package["name"].lower() for package in json.loads(run(*pip, "list", "--format=json", folder=folder))
    }
    require(not any(name.startswith(("torch", "ultralytics")) for name in packages), "it brought torch")
    blocks = sum(-(-path.lstat().st_size // BLOCK_BYTES) for path in environment.rglob("*"))
    megabytes = blocks * BLOCK_BYTES / 1e6
    require(megabytes < MOST_MEGABYTES, f"it takes {megabytes:.0f} MB")

    cards = json.loads(run(scripts / "scorer", "detect", SAMPLE, "--json", folder=folder))["cards"]
    require(len(cards) >= 6, "`scorer detect` did not read the sample")
    with ServerProcess(folder / "data", command=[scripts / "scorer"], cwd=folder) as server:
        check_pages(server.url)
        for kind in QUICK:
            status, body = upload(f"{server.url}/api/detect", saved(Image.open(SAMPLE), kind))
            require(
                status == 200 and len(json.loads(body)["cards"]) >= 6, f"{kind} was not read: {body[:200]!r}"
            )
    train = subprocess.run([scripts / "scorer", "train", "data"], cwd=folder, capture_output=True, text=True)
    require(train.returncode == 2 and "[train]" in train.stderr, f"`scorer train` said: {train.stderr}")
    return f"{source}: {megabytes:.0f} MB, no torch, serves the app and reads photos"


def check_pages(url: str) -> None:
    status, body = fetch(f"{url}/?lang=ko")
    page = body.decode()
    require(status == 200 and len(re.findall("[가-힣]", page)) > 20, "the start page is not in Korean")
    for path in {"/static/cards/8-gwang.svg", *re.findall(r'"(/static/[^"#]+)', page)}:
        require(fetch(urljoin(url, path))[0] == 200, f"{path} is missing")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder=CHECKOUT)
        sources = [str(next(folder.glob("*.whl"))), f"git+{CHECKOUT.as_uri()}"]
        print(*pool.map(check, sources, [folder / "wheel", folder / "git"]), sep="\n")


if __name__ == "__main__":
    main()

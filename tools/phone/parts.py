"""Fetches the pinned parts through pip and npm, checks them, and keeps them between builds."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tools.phone.archives import Files, sha256_of

PINS = Path(__file__).with_name("parts.toml")
PYTHON_VERSION, PYODIDE_PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
OLDEST_NODE = 20

_INSTALL_NODE = (
    f"Building for phones needs Node.js {OLDEST_NODE} or later, with npm. "
    "Install it from https://nodejs.org, "
    "or with `brew install node`, `winget install OpenJS.NodeJS.LTS` or `sudo apt install nodejs npm`. "
    "`make run` does not need it."
)


class BuildError(Exception):
    """The message tells a person what to do."""


@dataclass(frozen=True)
class Part:
    client: str  # pip or npm
    name: str
    version: str
    sha256: str
    platform: str = PYODIDE_PLATFORM

    def files(self, cache: Path) -> Files:
        """Return the part's files by their paths inside the package."""
        file = self._fetched(cache)
        if self.client == "pip":
            with zipfile.ZipFile(file) as wheel:
                return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
        with tarfile.open(file) as package:
            return {
                member.name.partition("/")[2]: content.read()
                for member in package
                if (content := package.extractfile(member))
            }

    def _fetched(self, cache: Path) -> Path:
        kept = cache / self.sha256
        if kept.exists() and sha256_of(kept.read_bytes()) == self.sha256:
            return kept
        print(f"Fetching {self.name} {self.version} through {self.client}", flush=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            run(self._command(), Path(folder), f"{self.client} could not fetch {self.name} {self.version}")
            (file,) = Path(folder).iterdir()
            if (found := sha256_of(file.read_bytes())) != self.sha256:
                raise BuildError(
                    f"{file.name} has the checksum {found}, but {PINS.name} expects {self.sha256}. "
                    "It was not used."
                )
            file.replace(kept)
        return kept

    def _command(self) -> list[str]:
        if self.client == "npm":
            return [_program("npm"), "pack", "--ignore-scripts", f"{self.name}@{self.version}"]
        target = ["--python-version", PYTHON_VERSION, "--platform", self.platform, "--only-binary=:all:"]
        return [sys.executable, "-m", "pip", "download", "--no-deps", *target, f"{self.name}=={self.version}"]


def pinned_parts() -> dict[str, Part]:
    pins = tomllib.loads(PINS.read_text(encoding="utf-8"))
    return {name: Part(client, name, **pin) for client in pins for name, pin in pins[client].items()}


def find_node() -> str:
    node = _program("node")
    _program("npm")
    version = run([node, "--version"], Path.cwd(), "Node.js did not start").strip()
    if int(version.lstrip("v").split(".")[0]) < OLDEST_NODE:
        raise BuildError(f"This is Node.js {version}. {_INSTALL_NODE}")
    return node


def run(command: list[str], folder: Path, failure: str) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise BuildError(f"{failure}:\n{result.stderr.strip()[-3000:]}")
    return result.stdout


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise BuildError(_INSTALL_NODE)

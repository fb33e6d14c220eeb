"""Makes a virtual environment with a Python that has wheels for all our parts: `tools/make_venv.py [DIR]`.

It runs on any Python 3, since a Mac's own is too old for the app and the newest may be too new.
"""

from __future__ import annotations

import platform
import subprocess
import sys

OLDEST, NEWEST = 11, 14  # minor versions of Python 3


def usable_versions(system: str, machine: str, macos: int = 0) -> range:
    """ONNX Runtime has no wheel for Python 3.14 on an Intel Mac, or before macOS 14."""
    old_mac = system == "Darwin" and (machine == "x86_64" or macos < 14)
    return range(OLDEST, (13 if old_mac else NEWEST) + 1)


def candidates(versions: range, system: str) -> list[list[str]]:
    """The running Python comes first, and then the newest of the others."""
    named = [["py", f"-3.{minor}"] if system == "Windows" else [f"python3.{minor}"] for minor in versions]
    return [[sys.executable], *reversed(named), ["python3"], ["python"]]


def minor_version(python: list[str]) -> int | None:
    try:
        answer = subprocess.run(
            [*python, "-c", "import sys; print(sys.version_info[1])"], capture_output=True
        )
        return int(answer.stdout)
    except (OSError, ValueError):
        return None


def main(folder: str = ".venv") -> int:
    system, macos = platform.system(), int(platform.mac_ver()[0].partition(".")[0] or 0)
    versions = usable_versions(system, platform.machine(), macos)
    for python in candidates(versions, system):
        if minor_version(python) in versions:
            return subprocess.run([*python, "-m", "venv", folder]).returncode
    raise SystemExit(
        f"This computer needs Python 3.{versions[0]} to 3.{versions[-1]} for the scorer. Install one from "
        "python.org, or name it: make PYTHON=/path/to/python"
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

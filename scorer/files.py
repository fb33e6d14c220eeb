"""Reads and writes files so that a crash, a full disk or a virus scanner loses nothing."""

import os
import secrets
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

# On Windows a virus scanner holds a new file for a moment. Elsewhere a refusal is final.
RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6) if sys.platform == "win32" else ()


def replace_file(path: Path, content: bytes, private: bool = False) -> None:
    """All of `content` is on the disk afterwards, or an OSError is raised and nothing has changed."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        with open(os.open(partial, flags, 0o600 if private else 0o666), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        move_file(partial, path)
    finally:
        remove_file(partial)


def read_file(path: Path) -> bytes:
    return _patiently(path.read_bytes)


def move_file(source: Path, target: Path) -> None:
    _patiently(lambda: source.replace(target))


def remove_file(path: Path) -> None:
    """A file that is already gone is no error."""
    _patiently(lambda: path.unlink(missing_ok=True))


def _patiently(action: Callable[[], Result]) -> Result:
    for seconds in RETRY_SECONDS:
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()

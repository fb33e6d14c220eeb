"""Writes a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
from pathlib import Path


def replace_file(path: Path, content: bytes, private: bool = False) -> None:
    """All of `content` is on the disk afterwards, or an OSError is raised and nothing has changed."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        partial.touch(mode=0o600 if private else 0o666)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

"""Reads, writes and packs sets of files, each given as a mapping from path to content."""

import hashlib
import io
import json
import struct
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

Files = dict[str, bytes]


def read_files(folder: Path) -> Files:
    """Hidden files and Python's caches are left out."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(name.startswith(".") or name == "__pycache__" for name in path.parts)
    }


def checkout_files(*folders: str) -> Files:
    return {f"{name}/{path}": data for name in folders for path, data in read_files(CHECKOUT / name).items()}


def write_files(folder: Path, files: Files) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def prefixed(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}


def zip_of(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Entries carry no date, so the same files give the same archive."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, compression)
    return packed.getvalue()


def bundle_of(files: Files) -> bytes:
    """A bundle unpacks on a phone without a copy. shell/python.js describes the format."""
    index = json.dumps([[path, len(content)] for path, content in files.items()]).encode()
    return b"".join([struct.pack(">I", len(index)), index, *files.values()])


def files_in_bundle(bundle: bytes) -> Files:
    stream = io.BytesIO(bundle)
    (index_size,) = struct.unpack(">I", stream.read(4))
    return {path: stream.read(size) for path, size in json.loads(stream.read(index_size))}


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

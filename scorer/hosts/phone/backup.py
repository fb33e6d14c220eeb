"""Writes all of a phone's data as one ZIP file, and puts such a file back.

The file holds backup.json, which names the format and its version, and the data folder as data/.
"""

import io
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from datetime import date
from pathlib import Path

from flask import Blueprint, Response, request

from scorer import limits
from scorer.app.decks import DECKS_FOLDER
from scorer.ledger import Ledger
from scorer.problems import N_, Problem, Refusal
from scorer.web.context import services

FORMAT, VERSION = "gostop-backup", 1
_LABEL, _DATA = "backup.json", "data/"
_PLAIN_PATH = re.compile(r"data(/[^/\\:.][^/\\:]*)+")

_NOT_A_BACKUP = Problem(
    "not-a-backup",
    N_(
        "This is not a whole backup from this app, so nothing was changed. "
        "Choose a file with a name like go-stop-backup.zip."
    ),
)
_NEWER = Problem(
    "backup-newer", N_("This backup is from a newer version, so nothing was changed. Update the app first.")
)
_EMPTY = Problem("backup-empty", N_("This backup holds no game and no deck, so nothing was changed."))
_TOO_LARGE = N_("This backup holds more than {limit} MB, so nothing was changed.")


def blueprint(on_restored: Callable[[], None]) -> Blueprint:
    routes = Blueprint("backup", __name__)

    @routes.get("/backup")
    def download() -> Response:
        response = Response(write_backup(services().settings.data_dir), mimetype="application/zip")
        response.headers.set(
            "Content-Disposition", "attachment", filename=f"go-stop-backup-{date.today()}.zip"
        )
        return response

    @routes.post("/backup")
    def restore() -> tuple[str, int]:
        request.max_content_length = limits.BACKUP_BYTES
        restore_backup(request.get_data(), services().settings.data_dir)
        on_restored()
        return "", 204

    return routes


def write_backup(data_dir: Path) -> bytes:
    """Requests run one at a time on a phone, so no file is being written meanwhile."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(_LABEL, json.dumps({"format": FORMAT, "version": VERSION}))
        for path in sorted(data_dir.rglob("*")):
            if path.is_file():
                archive.write(path, _DATA + path.relative_to(data_dir).as_posix())
    return content.getvalue()


def restore_backup(content: bytes, data_dir: Path) -> None:
    """Replace the data folder with the backup's. It stays as it is unless the whole backup is sound."""
    with tempfile.TemporaryDirectory(dir=data_dir.parent) as scratch:
        restored = Path(scratch, _DATA)
        restored.mkdir()
        try:
            _unpack(content, Path(scratch))
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            raise Refusal(_NOT_A_BACKUP) from error
        try:
            games = Ledger(restored).listings()
        except Refusal as refusal:
            newer = refusal.problems[0].code == "storage-newer"
            raise Refusal(_NEWER if newer else _NOT_A_BACKUP) from refusal
        # A fresh install gives such a backup, and so does a file that was packed again without its data.
        if not games and not any(restored.glob(f"{DECKS_FOLDER}/*.json")):
            raise Refusal(_EMPTY)
        shutil.rmtree(data_dir)
        restored.rename(data_dir)


def _unpack(content: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.BACKUP_BYTES:
            limit = limits.BACKUP_BYTES // limits.MEGABYTE
            raise Refusal(Problem("backup-too-large", _TOO_LARGE, {"limit": limit}))
        # A Mac unpacks a downloaded ZIP file, and packing it again puts a folder round its contents.
        # Windows PowerShell packs with backslashes.
        entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
        label = min((name for name in entries if name.rpartition("/")[2] == _LABEL), key=len)
        _check_label(json.loads(archive.read(entries[label])))
        top = label.removesuffix(_LABEL)
        for name, entry in entries.items():
            if name.startswith(top) and _PLAIN_PATH.fullmatch(inner := name.removeprefix(top)):
                (folder / inner).parent.mkdir(parents=True, exist_ok=True)
                (folder / inner).write_bytes(archive.read(entry))


def _check_label(label: object) -> None:
    match label:
        case {"format": name, "version": int(version)} if name == FORMAT:
            if version > VERSION:
                raise Refusal(_NEWER)
        case _:
            raise Refusal(_NOT_A_BACKUP)

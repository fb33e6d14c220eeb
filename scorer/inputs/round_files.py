"""Reads a file of rounds one round at a time, so that its length costs no memory."""

import io
from collections.abc import Iterator
from itertools import chain

from scorer.inputs.json_text import decode_json, wide_encoding
from scorer.limits import JSON_BYTES
from scorer.problems import Refusal

_BLANK = b" \t\r\n\x1a\xef\xbb\xbf"  # with UTF-8's byte order mark, and the Ctrl-Z of old Windows tools


def lines_of(file: io.BufferedReader) -> Iterator[bytes]:
    """Each line, as bytes for `decode_json`. One that is too long for it is cut, and stays too long."""
    wide = wide_encoding(file.peek(4)[:4])
    # Latin-1 passes bytes through, so each line can still be UTF-8 or CP949.
    text = io.TextIOWrapper(file, wide or "latin-1", errors="replace")
    while line := text.readline(JSON_BYTES + 1):
        yield line.encode("utf-8" if wide else "latin-1")
        while line and not line.endswith("\n"):
            line = text.readline(JSON_BYTES)


def numbered_rounds(lines: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each with its number."""
    for number, line in enumerate(lines, 1):
        if line.strip(_BLANK) or len(line) > JSON_BYTES:
            yield number, line.rstrip(b"\n")


def whole_text(lines: Iterator[bytes]) -> bytes:
    """All the lines, or just enough of them to be refused as too large."""
    text = bytearray()
    for line in lines:
        text += line
        if len(text) > JSON_BYTES:
            break
    return bytes(text)


def has_a_round_a_line(lines: Iterator[bytes]) -> tuple[bool, Iterator[bytes]]:
    """For a stream, which has no name to tell its kind by. The lines that were looked at are put back."""
    seen: list[bytes] = []
    filled: list[bytes] = []
    size = 0
    for line in lines:
        seen.append(line)
        filled += [line] if line.strip(_BLANK) else []
        size += len(line)
        if len(filled) == 2 or size > JSON_BYTES:
            break
    return len(filled) == 2 and any(map(_is_an_object, filled)), chain(seen, lines)


def _is_an_object(line: bytes) -> bool:
    try:
        return isinstance(decode_json(line), dict)
    except Refusal:
        return False

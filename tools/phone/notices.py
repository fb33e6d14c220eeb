"""Gathers the licences of everything that the site carries."""

import importlib.util
import re
from pathlib import Path

from tools.phone.archives import CHECKOUT, Files
from tools.phone.parts import BuildError, Part

# Three packages from npm come without their notices, so those are kept here.
_KEPT = Path(__file__).with_name("notices")
_LICENCE_FILE = re.compile(
    r"[^/]*\.dist-info/.*(licen[cs]e|copying|notice).*|licen[cs]e(\.\w+)?", re.IGNORECASE
)


def of_parts(parts: dict[str, Part], packages: dict[str, Files]) -> bytes:
    sections = []
    for name, part in parts.items():
        texts = [content for path, content in packages[name].items() if _LICENCE_FILE.fullmatch(path)]
        texts += [file.read_bytes() for file in _KEPT.glob(f"{name.rpartition('/')[2]}.txt")]
        if not texts:
            raise BuildError(f"{name} has no licence file. Put its notice in {_KEPT}.")
        sections.append(_section(f"{name} {part.version}", b"\n\n".join(texts)))
    return b"".join(sections)


def of_site(of_the_parts: bytes) -> bytes:
    """The text starts with a byte order mark, since a host may not say that it is UTF-8."""
    own = _section("Go-Stop scorer", (CHECKOUT / "LICENSE").read_bytes())
    models = _section("The models", (CHECKOUT / "models" / "README.md").read_bytes())
    return "\ufeff".encode() + own + models + of_the_parts + _inside_onnx_runtime()


def _inside_onnx_runtime() -> bytes:
    """Its package on npm lacks this list, and its wheel has it."""
    spec = importlib.util.find_spec("onnxruntime")
    if not spec or not spec.origin:
        raise BuildError("The licence notices need the app's own packages. Run `make phone`.")
    notices = Path(spec.origin).with_name("ThirdPartyNotices.txt").read_bytes()
    return _section("Parts of ONNX Runtime", notices)


def _section(title: str, text: bytes) -> bytes:
    return f"{'=' * 78}\n{title}\n{'=' * 78}\n\n".encode() + text.strip() + b"\n\n\n"

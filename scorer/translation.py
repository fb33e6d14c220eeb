"""The languages, and their catalogs: translations/<language>/<area>.po, merged when first used."""

import io
import locale
import os
from functools import cache
from gettext import GNUTranslations

from scorer.assets import asset_folder
from scorer.problems import N_, Translate

LANGUAGES = {"en": "English", "ko": "한국어"}


@cache
def translations(language: str) -> GNUTranslations:
    built = asset_folder("translations") / f"{language}.mo"  # the build for phones writes it, to start sooner
    return GNUTranslations(io.BytesIO(built.read_bytes() if built.exists() else compiled_catalog(language)))


def compiled_catalog(language: str) -> bytes:
    # Babel loads here, so that a command in English never waits for it.
    from babel.messages import Catalog, mofile, pofile

    merged = Catalog(locale=language, fuzzy=False)
    for path in sorted((asset_folder("translations") / language).glob("*.po")):
        with path.open(encoding="utf-8") as file:
            for message in pofile.read_po(file, locale=language):
                if message.id:
                    merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    return compiled.getvalue()


def translator(language: str) -> Translate:
    if language == "en":
        return N_
    return lambda text: text and translations(language).gettext(text)


def terminal_language() -> str:
    """The language of the environment's locale, or of Windows' own settings."""
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    setting = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return (
        "ko"
        if setting.lower().startswith(("ko_", "ko-", "ko:", "ko.", "korean")) or setting == "ko"
        else "en"
    )

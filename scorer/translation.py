"""The languages, and their catalogs: translations/<language>/<area>.po, merged when first used."""

import io
import locale
import os
from functools import cache
from typing import TYPE_CHECKING

from scorer.assets import asset_folder
from scorer.problems import N_, Translate

if TYPE_CHECKING:
    from babel.support import Translations

LANGUAGES = {"en": "English", "ko": "한국어"}


@cache
def translations(language: str) -> "Translations":
    # Babel loads here, so that a command in English never waits for it.
    from babel.messages import Catalog, mofile, pofile
    from babel.support import Translations

    merged = Catalog(locale=language, fuzzy=False)
    for path in sorted((asset_folder("translations") / language).glob("*.po")):
        with path.open(encoding="utf-8") as file:
            for message in pofile.read_po(file, locale=language):
                if message.id:
                    merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    compiled.seek(0)
    return Translations(compiled)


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

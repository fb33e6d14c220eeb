"""Writes docs/openapi.json from the routes: `make openapi`."""

import json
import tempfile
from pathlib import Path

from scorer.web import create_app
from scorer.web.openapi import openapi_document

OPENAPI_FILE = Path(__file__).resolve().parents[1] / "docs" / "openapi.json"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        document = openapi_document(create_app(folder))
    OPENAPI_FILE.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8", newline="\n")

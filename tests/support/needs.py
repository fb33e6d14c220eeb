"""What a test needs beyond the package. Without it the test skips, except in CI, where it fails."""

import importlib.util
import os
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
SHARED = CHECKOUT.parent / "shared" / "data"


def need(condition, reason):
    if condition:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must not skip this test: {reason}", pytrace=False)
    pytest.skip(reason)


def need_train_extra():
    installed = all(importlib.util.find_spec(name) for name in ("torch", "ultralytics", "timm"))
    need(installed, 'needs the train extra: pip install -e ".[train]"')

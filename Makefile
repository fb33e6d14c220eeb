# Each target installs what it needs into .venv. Pass flags as in: make run ARGS="--port 8080"

VENV ?= .venv
ifeq ($(OS),Windows_NT)
  PYTHON ?= py -3
  BIN := $(VENV)/Scripts
else
  # A Mac's own python3 is too old, and a newer one often stands beside it.
  PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
    $$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
  BIN := $(VENV)/bin
endif
STAMP = "$(BIN)/python" -c "open('$@', 'w')"

.PHONY: run test lint openapi

run: $(VENV)/.app
	"$(BIN)/python" -m scorer serve $(ARGS)

test: $(VENV)/.dev
	"$(BIN)/python" -m pytest $(ARGS)

lint: $(VENV)/.dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

openapi: $(VENV)/.app
	"$(BIN)/python" -m tools.write_openapi

$(VENV)/.created:
	$(if $(PYTHON),,$(error Python 3.11 or later is needed. Install it, or name it: make PYTHON=/path/to/python))
	$(PYTHON) -m venv "$(VENV)"
	@$(STAMP)

$(VENV)/.app: pyproject.toml $(VENV)/.created
	"$(BIN)/python" -m pip install --disable-pip-version-check -e .
	@$(STAMP)

$(VENV)/.dev: pyproject.toml $(VENV)/.created
	"$(BIN)/python" -m pip install --disable-pip-version-check -e ".[dev]"
	@$(STAMP)

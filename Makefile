PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/installed

.PHONY: run test lint wheel bench screenshots compiled

run: $(READY)
	$(BIN)/sfiles $(ARGS)

test: compiled
	$(BIN)/python -m pytest -n 3 $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/mypy --platform darwin
	$(BIN)/lint-imports

wheel: $(READY)
	$(BIN)/python -m tests.installed --python $(PYTHON)

bench: compiled
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: $(READY)
	$(BIN)/python -m screenshots.make

# Tests start sfiles hundreds of times, which is slow where Python may not cache its bytecode.
compiled: $(READY)
	$(BIN)/python -m compileall -q sfiles

# Dependency groups need pip 25.1.
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable . --group dev
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo lint check test

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/spacy-temporal analyze assets/demo.txt

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

check: lint
	$(BIN)/pytest -m "not slow"

test: lint
	$(BIN)/mypy
	$(BIN)/pytest

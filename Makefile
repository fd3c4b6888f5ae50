# Every target makes .venv when it is missing. Choose its Python with `make PYTHON=python3.13`.
PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Container images often set this, and each new process would then compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(PYTEST_OPTIONS)

.PHONY: setup lab demo lint test test-slow test-full

setup: .venv/installed

lab: .venv/installed
	$(BIN)/mlcourse learn -- $(LAB_OPTIONS)

demo: .venv/installed
	$(BIN)/mlcourse demo

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 ci .

test: lint
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

test-full: test test-slow

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

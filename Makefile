# Needs Python 3.11 or later. Everything else goes into .venv, and uv into .tools if it is missing.

PYTHON ?= python3
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .tools/bin/uv)
UV_IF_MISSING := $(filter .tools/%,$(UV))
BIN := .venv/bin
RUNNABLE := .venv/.runnable
INSTALLED := .venv/.installed

.PHONY: run setup test test-platforms lint lint-web bench gallery pin portable

run: $(RUNNABLE)
	$(BIN)/cellwright run examples/r-pentomino.rle -g 1103

setup: $(INSTALLED)

test: $(INSTALLED)
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m "not slow"

# Windows, Direct3D, Metal, Arm, Firefox, WebGPU and the oldest libraries: see docs/platforms.md.
test-platforms: $(INSTALLED) node_modules | $(UV_IF_MISSING)
	$(BIN)/python -m pytest -q -n 2 --dist loadfile tests/platforms
	$(BIN)/python -m pytest -q -n 2 -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The exported page's JavaScript. Only this and the platform checks need Node.
lint-web: node_modules
	npm run --silent lint

node_modules: package.json
	npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

# `make bench SUITES="life volume"` runs only those.
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(SUITES)

# Draws every picture in docs/gallery, and writes docs/gallery.md.
gallery: $(INSTALLED)
	$(BIN)/python docs/gallery/make.py

# Keeps the pins that still fit. `make pin PIN_OPTIONS=--upgrade` takes the newest versions.
pin: | $(UV_IF_MISSING)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--custom-compile-command "make pin" -o requirements-dev.txt pyproject.toml $(PIN_OPTIONS)

# Windows and Mac users have no compiler: each pinned dependency must come as a wheel.
portable: | $(UV_IF_MISSING)
	for platform in x86_64-pc-windows-msvc aarch64-apple-darwin; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(UV) pip compile --quiet --only-binary :all: --all-extras \
			--python-version 3.11 --python-platform $$platform \
			-c requirements-dev.txt pyproject.toml >/dev/null || exit 1; \
	done

# Only what running needs, at the pinned versions, so that `make setup` has only to add to it.
# Without compiled bytecode, every start of the command may pay for compiling the source.
$(RUNNABLE): pyproject.toml requirements-dev.txt | $(UV_IF_MISSING)
	test -x $(BIN)/python || $(UV) venv --python ">=3.11" .venv
	$(UV) pip install --python $(BIN)/python --compile-bytecode -c requirements-dev.txt -e .
	$(BIN)/python -m compileall -q src
	touch $@

# Every extra, and the development tools.
$(INSTALLED): $(RUNNABLE) | $(UV_IF_MISSING)
	$(UV) pip install --python $(BIN)/python --compile-bytecode -r requirements-dev.txt
	touch $@

# Debian's Python may lack venv or pip, so either will do.
.tools/bin/uv:
	($(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv) \
		|| (rm -rf .tools && $(PYTHON) -m pip install --quiet --target .tools uv) \
		|| (echo "Could not get uv. Install it, or Python's venv module (python3-venv)." >&2; exit 1)

PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: demo test train-demo

demo: .venv/installed
	$(BIN)/askrel extract examples/lovelace.md --relations father,educated_at,founder --format table

train-demo: .venv/installed
	$(BIN)/askrel generate examples/training/ships.jsonl --triples examples/training/triples.csv --schema examples/training/schema.toml -o runs/ships/examples
	$(BIN)/askrel split runs/ships/examples -o runs/ships/split
	$(BIN)/askrel evaluate runs/ships/split/test --model deepset/tinyroberta-squad2 --precision fp32
	$(BIN)/askrel train runs/ships/split --epochs 4 -o runs/ships/reader
	$(BIN)/askrel evaluate runs/ships/split/test --model runs/ships/reader --precision fp32

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest

# PyTorch's CPU build is far smaller than its default one for Linux, which is taken only if the first line fails.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --retries 0 --timeout 15 --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH) 2>/dev/null || true
	$(BIN)/pip install -q $(TORCH) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

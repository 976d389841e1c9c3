PYTHON ?= python3
CORES ?= 8
VENV ?= .venv
BIN := $(VENV)/bin
FILE_TESTS := $(addprefix tests/test_,images_*.py files.py arrays.py cli.py sessions.py download.py)

.PHONY: all test test-files test-bounds lint benchmark notebooks lock

all: $(VENV)/installed
	$(BIN)/snakemake --cores $(CORES)

test: $(VENV)/developing
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadgroup

# The pins differ by Python version: make test-files PYTHON=python3.13 VENV=/somewhere/else
test-files: $(VENV)/developing
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto $(FILE_TESTS)

# Every test, on the lowest versions that pyproject.toml allows. Needs uv.
test-bounds:
	uv venv --quiet --clear --python 3.11 $(VENV)/bounds
	uv pip install --quiet --python $(VENV)/bounds --resolution lowest-direct --editable ".[slurm,dev]"
	OMP_NUM_THREADS=1 $(VENV)/bounds/bin/pytest --numprocesses auto --dist loadgroup

lint: $(VENV)/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules

benchmark: $(VENV)/developing
	$(BIN)/python -m benchmarks

# Runs the notebooks, and saves their outputs in them.
notebooks: $(VENV)/developing
	$(BIN)/python notebooks/refresh.py

$(VENV)/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

$(VENV)/developing: requirements-dev.txt $(VENV)/installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

# Pins what the study needs, and then the same with the development tools. Needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml --extra dev --output-file requirements-dev.txt
	$(LOCK) pyproject.toml --constraint requirements-dev.txt --output-file requirements.txt

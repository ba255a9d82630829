PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: install demo test soak lint lock bench

install: .venv/.all

demo: .venv/.serving
	$(BIN)/streamjury demo

# The demo compiles the kernels once for all. Many tests wait for a broker, so four run at a time.
test: .venv/.all
	$(BIN)/streamjury demo --count 30 >/dev/null
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

# For example: make soak ARGS="--seed 2 --faults 100"
soak: .venv/.all
	PYTHONPATH=tests $(BIN)/python -m stream.faults.soak $(ARGS)

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For example: make bench DATA=corpora ONLY=through_kafka ARGS="--peers loop --rounds 5"
ONLY ?= through_kafka without_kafka through_http
PRESETS ?= fast
bench: .venv/.all .venv-bench/.peers
	$(if $(DATA),,$(error Name the folder of corpora, as in: make bench DATA=corpora))
	for preset in $(PRESETS); do for script in $(ONLY); do \
		PYTHONPATH=tests $(BIN)/python benchmarks/$$script.py $(DATA) --preset $$preset $(ARGS) || exit; \
	done; done

# Needs uv on the PATH.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable ".[train,registry,dev]"
	touch $@ .venv/.serving

# The peers need other versions of some libraries, so they get an environment of their own.
.venv-bench/.peers: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --requirement $<
	touch $@

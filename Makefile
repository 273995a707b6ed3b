# Each target sets up .venv first, if that is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo quick test test-windows test-colab lab lint

demo: .venv/installed
	rm -rf demo
	$(BIN)/pegboard demo demo

quick: .venv/installed
	$(BIN)/pytest --quiet tests/unit

# The tests start many processes, so compile the source once, and give NumPy one thread. They also wait for
# those, so there is a third worker. The short files go last, so that all workers end together.
test: export OPENBLAS_NUM_THREADS := 1
test: .venv/installed
	$(BIN)/python -m compileall -q autograder course/pegboard
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -rs --nbval-lax \
		tests/integration tests/browser solutions tests/unit

# These two need micromamba, and the first needs Debian's wine and wine64.
test-windows test-colab: .venv/installed
	$(BIN)/python scripts/try_students_machines.py $(@:test-%=%) $(ARGS)

lab: .venv/installed
	$(BIN)/pegboard build
	$(BIN)/jupyter lab --allow-root $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit('Pegboard needs Python 3.11 or later' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

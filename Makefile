PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check
# mem0 brings PyTorch, so the benchmark gives it an environment of its own.
MEM0 := .venv/mem0
EXPORT := uv export --quiet --no-emit-project --no-header --no-annotate
LOCALES := services/gateway/shoplore_gateway/translation/locales
FAST_TESTS := tests/unit tests/services tests/released/test_manual.py

# `make test SERVERS=docker` takes PostgreSQL and Valkey from testcontainers.
export SERVERS

.PHONY: help run install install-dev test test-fast lint bench pins translations

help:
	@echo "make run        install, then start Shoplore (ARGS='--port 9000' goes to 'shoplore up')"
	@echo "make install    make .venv and install the pinned packages"
	@echo "make test       run all the tests on real servers (ARGS goes to pytest)"
	@echo "make test-fast  run the tests that take about a minute, for the edit loop"
	@echo "make lint       check style, types and the import rules"
	@echo "make bench      measure speed"
	@echo "make pins       write requirements/ from pyproject.toml (needs uv)"
	@echo "make translations  bring the catalogues in line with the source"

run: install
	@exec $(BIN)/shoplore up $(ARGS)

install: .venv/.installed

install-dev: .venv/.installed-dev

test: install-dev
	$(BIN)/pytest -n auto $(ARGS)

test-fast: install-dev
	$(BIN)/pytest -n auto --exitfirst $(FAST_TESTS) $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install-dev $(MEM0)/.installed
	$(BIN)/python -m benchmarks.speed --mem0-python $(MEM0)/bin/python $(ARGS)

pins:
	$(EXPORT) --no-dev --output-file requirements/run.txt
	$(EXPORT) --output-file requirements/dev.txt

translations: install
	$(BIN)/pybabel --quiet extract --mapping-file pyproject.toml --add-comments Translators: --strip-comments \
		--add-location file --output-file .venv/messages.pot libs services
	for catalogue in $(LOCALES)/*.po; do \
		$(BIN)/pybabel --quiet update --input-file .venv/messages.pot --output-file $$catalogue \
			--locale $$(basename $$catalogue .po) --no-fuzzy-matching --ignore-obsolete \
			--ignore-pot-creation-date --width 110 || exit; \
	done

.venv/.installed: pyproject.toml requirements/run.txt
	@$(PYTHON) deploy/check_platform.py
	@echo "Installing Python packages into .venv (a few minutes, once only)"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --require-hashes --requirement requirements/run.txt
	@$(PIP) --quiet --no-deps --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed requirements/dev.txt
	@echo "Installing the test tools into .venv"
	@$(PIP) --quiet --require-hashes --requirement requirements/dev.txt
	@touch $@

$(MEM0)/.installed: benchmarks/speed/mem0-requirements.txt
	@echo "Installing mem0 into $(MEM0)"
	@$(PYTHON) -m venv $(MEM0)
	@$(MEM0)/bin/python -m pip install --disable-pip-version-check --quiet --requirement $<
	@touch $@

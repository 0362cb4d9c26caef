PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Later Inspectors need Node.js 22.
CLIENTS := @anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0 @openai/codex@0.177.3 \
	opencode-ai@1.19.5 @github/copilot@1.0.102 @modelcontextprotocol/inspector-cli@1.0.5

.PHONY: demo test test-clients test-browser test-compilers lint format

demo: $(READY)
	@$(BIN)/sidecar demo

test: lint
	$(BIN)/pytest -q -n auto

test-clients: $(READY) .clients/.ready
	$(BIN)/pytest -q -m clients

test-browser: $(READY) .clients/.ready
	$(BIN)/pytest -q -m browser

test-compilers: $(READY)
	$(BIN)/pytest -q -m compilers

lint: $(READY)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@

.clients/.ready: Makefile
	npm install --prefix .clients --no-package-lock --no-audit --no-fund --save-exact $(CLIENTS)
	@touch $@

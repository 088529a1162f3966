# Everything installs into .venv, from uv.lock. Where uv is missing, it is first installed into .uv.
PYTHON ?= python3
UV := $(shell command -v uv || echo .uv/bin/uv)
RUN := $(UV) run --frozen --all-extras
PYTEST := $(RUN) pytest -n auto --maxprocesses 4 --dist worksteal
BENCHMARKS ?= speed counter latency requests rooms every_deal checking chains cluster load randomness

.PHONY: run test test-slow compile lint bench wheel uv

run: $(UV)
	$(RUN) --no-dev warroom serve $(ARGS)

test: compile
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: compile
	$(PYTEST) -m slow $(ARGS)

# Compiling first spares each test process from doing it.
compile: $(UV)
	$(RUN) python -m compileall -q warroom app
	$(RUN) python -c "from warroom.warming import warm_up; warm_up(everything=True)"

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	npx --yes @biomejs/biome@2.6.12 check --error-on-warnings

bench: $(UV)
	set -e; for name in $(BENCHMARKS); do $(RUN) python -m benchmarks.$$name; done

wheel: $(UV)
	$(UV) build --wheel

uv: $(UV)

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

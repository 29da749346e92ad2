PYTHON ?= python3
VENV ?= .venv
FUZZ_SECONDS ?= 60

# These reach the commands through the environment, as text that neither make nor the shell runs.
TEXTS := AGAINST BENCH_FLAGS DEST DESTDIR DRY_RUN FUZZ_SECONDS INSTALLS NEWEST_PYTHON PARTS PREFIX
TEXTS += SEED SIGN TARGETS VERSION
$(foreach name,$(TEXTS),$(if $(value $(name)),$(eval override $(name) := $$(value $(name)))$(eval export $(name))))
# So an inner make has the command line only in its environment too.
MAKEOVERRIDES :=

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
DEV_INSTALLED := $(VENV)/.dev-installed
EXTRAS_INSTALLED := $(VENV)/.extras-installed
PEERS_INSTALLED := $(VENV)/.peers-installed
NATIVE := $(shell find runtime/core runtime/pokerdat apps -name '*.[ch]')
TOOLS := $(CURDIR)/artifacts/tools
JS := runtime/js
JS_INSTALLED := $(JS)/node_modules/.package-lock.json
# A project of its own that has installed the packed package, as a user's would.
JS_USER := $(JS)/build
# The tests start many processes, which must not each compile the source anew.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -p no:benchmark --numprocesses auto --maxprocesses 4 --dist worksteal
CHECK_INSTALLS := PYTHONPATH=tests $(BIN)/python -m installs.check --newest-python "$${NEWEST_PYTHON:-$(TOOLS)/bin/python3}"
C_WARNINGS := -std=c11 -pedantic-errors -O2 -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Werror

# Last, so that the Python there is used only by name.
export PATH := $(PATH):$(TOOLS)/bin

.PHONY: help tables embed lock verify publish clib clib-install wasm js js-user conformance-cases tools clean
.PHONY: lint lint-js test test-slow test-all test-c test-js fuzz dist-check release-check cross lowest three-way-check
.PHONY: bench bench-accept bench-report
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-17s %s\n", $$1, $$2 }' Makefile

tables: $(INSTALLED) ## Build the stale tables into artifacts/, checked against the lock
	$(BIN)/tablegen build

embed: tables ## Copy the tables and the lock into the package
	$(BIN)/tablegen embed

lock: $(INSTALLED) ## Build every table, the large ones too, and accept new versions into the lock
	$(BIN)/tablegen build --all --update-lock

verify: tables ## Check every hand of every built table
	$(BIN)/tablegen verify --exhaustive

publish: $(if $(filter s3:% oci%,$(firstword $(DEST)))$(SIGN),$(EXTRAS_INSTALLED)) tables ## Publish the tables: make publish DEST=folder-or-URL VERSION=1.0.0 [SIGN=key] [DRY_RUN=1]
	@test -n "$$DEST" && test -n "$$VERSION" || { echo "Give DEST=... and VERSION=..." >&2; exit 2; }
	$(BIN)/tablegen publish "$$DEST" --version "$$VERSION" $(if $(SIGN),--sign "$$SIGN") $(if $(DRY_RUN),--dry-run)

clib: ## Build libpokerdat, its header and its pkg-config and CMake files into build/
	$(MAKE) -C runtime/c

clib-install: ## Install those: [PREFIX=/usr/local] [DESTDIR=...]
	@absolute() { case $$1 in "" | /*) printf %s "$$1";; "~"*) printf %s "$$HOME$${1#?}";; *) printf %s "$$PWD/$$1";; esac; }; \
	FOLDER="$$(absolute "$$DESTDIR")$$(absolute "$${PREFIX:-/usr/local}")" \
	$(MAKE) -C runtime/c install DESTDIR= PREFIX='$$$$FOLDER'

wasm: ## Build libpokerdat as build/pokerdat.wasm, a module with no imports
	$(MAKE) -j2 -C runtime/wasm PYTHON="$(PYTHON)"

fuzz: $(DEV_INSTALLED) ## Drive the loaders and kernels under sanitizers: [FUZZ_SECONDS=60] [SEED=n]
	PYTHONPATH=tests $(BIN)/python -m fuzz.run --seconds "$$FUZZ_SECONDS" $(if $(SEED),--seed "$$SEED")

test: $(DEV_INSTALLED) ## Run the tests, except the slow ones
	$(PYTEST) -m "not slow and not clib" --ignore tests/cross

test-slow: $(DEV_INSTALLED) ## Run the exhaustive and long tests
	$(PYTEST) -m slow --ignore tests/cross

test-all: $(DEV_INSTALLED) ## Run both in one session, which builds their fixtures once
	$(PYTEST) -m "not clib" --ignore tests/cross

test-c: $(DEV_INSTALLED) clib wasm ## Test libpokerdat from C, C++ and wasmtime, and on the conformance cases
	$(BIN)/pytest -p no:benchmark -m clib tests/clib

bench: $(DEV_INSTALLED) tables ## Gate sizes, results and instruction counts; or times in turns, with AGAINST=<git ref>
ifdef AGAINST
	tree=$$(git rev-parse --verify --end-of-options "$$AGAINST^{tree}") && \
	old=$$(mktemp -d) && trap 'rm -rf "$$old"' EXIT && \
	git archive --output "$$old/source.tar" --prefix pokerdat/ "$$tree" && \
	$(BIN)/pip install --quiet --no-deps --target "$$old/code" "$$old/source.tar" && \
	$(BIN)/tablegen bench --against "$$old/code/pokerdat/data" --against-code "$$old/code" $$BENCH_FLAGS
else
	$(BIN)/tablegen bench --count-only $$BENCH_FLAGS
endif

bench-accept: $(DEV_INSTALLED) tables ## Record the gate's baseline
	$(BIN)/tablegen bench --accept --count-only

bench-report: $(PEERS_INSTALLED) ## Print the figures of docs/reference/performance.md: [PARTS="odds bridge" or all]
	OPENBLAS_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks.report $$PARTS

lint: $(DEV_INSTALLED) ## Check style, types, imports, the workflow, and the C with warnings as errors
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@if command -v actionlint >/dev/null; then actionlint .github/workflows/*.yml; else \
	  echo "actionlint is absent: run make tools" >&2; test -z "$$POKERDAT_REQUIRE_PROGRAMS"; fi
	include=$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))'); \
	for source in $(filter %.c,$(NATIVE)); do \
	  $(CC) $(C_WARNINGS) -DPy_LIMITED_API=0x030B0000 -isystem "$$include" \
	    -I runtime/core -I runtime/pokerdat/native -c $$source -o /dev/null || exit; \
	done
	$(MAKE) -s -C runtime/c objects BUILD=../../build/lint SOURCES='$$(wildcard ../c/*.c)' CFLAGS="$(C_WARNINGS)"

conformance-cases: $(DEV_INSTALLED) ## Write the cases that every reader must pass into build/conformance
	PYTHONPATH=tests $(BIN)/python -m conformance.cases build/conformance

js: wasm build/pokerdat.tgz ## Pack the npm package as build/pokerdat.tgz, for npm install

lint-js: js ## Check the style and types of the npm package, its tests and its example
	cd $(JS) && npm run --silent lint

test-js: js-user conformance-cases ## Test the packed package in Node, through Vite and in Chromium
	PYTHONPATH=tests $(BIN)/python -m conformance.javascript $(JS_USER)/python.json
	cd $(JS_USER) && node --test --test-concurrency 2 --test-reporter spec test/*.test.js

js-user: js
	rm -rf $(JS_USER) && mkdir $(JS_USER)
	cp -R $(JS)/example $(JS)/test $(JS)/tsconfig.json $(JS_USER)
	echo '{ "type": "module" }' > $(JS_USER)/package.json
	cd $(JS_USER) && npm install --offline --no-audit --no-fund "$(CURDIR)/build/pokerdat.tgz"
	cd $(JS_USER) && ../node_modules/.bin/tsc --noEmit false

dist-check: $(DEV_INSTALLED) ## Install from a wheel and without a compiler, and use each: [INSTALLS=...]
	$(CHECK_INSTALLS) $$INSTALLS

release-check: tools cross lowest three-way-check ## Check the other platforms, the lowest versions, further installs and the three-way table
	$(CHECK_INSTALLS) newest-python folder git runtime-folder runtime-git

cross: $(DEV_INSTALLED) ## Run on ARM, Windows and free-threaded Python, and compile strictly: [TARGETS=...]
	$(PYTEST) tests/cross
	PYTHONPATH=tests $(BIN)/python -m cross.run $$TARGETS

lowest: $(DEV_INSTALLED) ## Run the main jobs on the lowest versions that pyproject.toml admits
	PYTHONPATH=tests $(BIN)/python -m installs.lowest

three-way-check: $(DEV_INSTALLED) ## Build the three-way preflop table against the lock, and run the tests that need it
	$(BIN)/tablegen build --locked preflop-three
	$(PYTEST) -m slow -k three_way tests/test_docs.py tests/tablegen/test_preflop_three.py

tools: ## Install MinIO, actionlint and the newest Python into artifacts/tools
	test -x "$(TOOLS)/bin/actionlint" || \
	  micromamba create -qy -p "$(TOOLS)" -c conda-forge actionlint minio-server python

clean: ## Remove the environment and everything built, except the embedded tables
	rm -rf $(VENV) build artifacts/*.dat artifacts/.built runtime/*/*.so apps/*/*.so
	rm -rf $(JS)/node_modules $(JS)/dist $(JS_USER)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml runtime/hatch_build.py $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(DEV_INSTALLED): pyproject.toml runtime/hatch_build.py $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(INSTALLED)

$(EXTRAS_INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[s3,oci,sign]'
	touch $@ $(INSTALLED)

$(PEERS_INSTALLED): $(DEV_INSTALLED)
	$(BIN)/pip install --quiet --editable '.[dev,peers]'
	touch $@

$(JS_INSTALLED): $(JS)/package-lock.json
	cd $(JS) && npm ci --prefer-offline --no-audit --no-fund

build/pokerdat.tgz: $(JS_INSTALLED) build/pokerdat.wasm $(JS)/tables/poker-holdem.dat \
    $(JS)/package.json $(JS)/README.md $(JS)/rolldown.config.js $(wildcard $(JS)/scripts/* $(JS)/src/*.*)
	mkdir -p build
	cd $(JS) && packed=$$(npm pack --loglevel error --foreground-scripts=false) && mv "$$packed" "$(CURDIR)/$@"

# libpokerdat as a WebAssembly module with no imports. pip gets the compiler and zstd's source.
PYTHON ?= python3
BUILD ?= ../../build

SCRATCH := $(abspath $(BUILD))/wasm
PIP := $(SCRATCH)/pip/bin/pip
PIP_FLAGS := --quiet --disable-pip-version-check --no-deps --require-hashes
ZIG := $(SCRATCH)/compiler/ziglang
ZSTD := $(SCRATCH)/zstandard/zstd
export ZIG_GLOBAL_CACHE_DIR := $(SCRATCH)/cache
export ZIG_LOCAL_CACHE_DIR := $(SCRATCH)/cache

# A page downloads all of it, so only the inner loops are compiled for speed.
WASM_CC := $(ZIG)/zig cc -target wasm32-wasi -msimd128 -mbulk-memory -g0 -DNDEBUG -Oz
FAST := c/score c/parse core/text core/scorer core/layouts/multiset core/kernels/simd128 core/equity/sample
FAST += core/equity/classes core/equity/multisets
ZSTD_FLAGS := -w -D__EMSCRIPTEN__ -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
ZSTD_FLAGS += -DZSTD_NO_INLINE -DZSTD_STRIP_ERROR_STRINGS -DZSTD_NO_TRACE

SOURCES := $(filter-out ../c/file.c,$(wildcard ../c/*.c ../core/*.c ../core/*/*.c)) ../wasm/offsets.c
HEADERS := $(wildcard ../c/*.h ../core/*.h ../core/*/*.h)
OBJECTS := $(SOURCES:../%.c=$(SCRATCH)/%.o) $(SCRATCH)/zstd.o

.DELETE_ON_ERROR:

$(BUILD)/pokerdat.wasm: $(OBJECTS) $(BUILD)/pokerdat.wasm.LICENSE
	$(WASM_CC) -mexec-model=reactor -s -rdynamic -Wl,--export=malloc,--export=free \
	  -Wl,-z,stack-size=262144 $(OBJECTS) -o $@

$(BUILD)/pokerdat.wasm.LICENSE: $(ZIG)/zig $(ZSTD)/zstd.h
	{ echo "pokerdat.wasm holds pokerdat, and parts of zstd, Zig, wasi-libc and musl."; \
	  for file in ../../LICENSE $(ZSTD)/LICENSE $(ZIG)/LICENSE $(ZIG)/lib/libc/wasi/LICENSE-MIT \
	    $(ZIG)/lib/libc/musl/COPYRIGHT; do printf '\n----\n\n' && cat $$file || exit; done; } > $@

$(FAST:%=$(SCRATCH)/%.o): SPEED := -O2
$(SCRATCH)/%.o: ../%.c $(HEADERS) $(SCRATCH)/pins.inc $(ZIG)/zig $(ZSTD)/zstd.h Makefile
	@mkdir -p $(@D)
	$(WASM_CC) $(SPEED) -std=c11 -fvisibility=hidden -I../core -I$(SCRATCH) -I$(ZSTD) -c $< -o $@

# With that macro, the one file of zstd asks for no threads.
$(SCRATCH)/zstd.o: $(ZIG)/zig $(ZSTD)/zstd.h
	$(WASM_CC) $(ZSTD_FLAGS) -DZSTDLIB_VISIBLE= -DZSTDERRORLIB_VISIBLE= -DZDICTLIB_VISIBLE= \
	  -fvisibility=hidden -c $(ZSTD)/zstd.c -o $@

$(SCRATCH)/pins.inc: ../c/pins.awk ../pokerdat/data/tables.lock
	@mkdir -p $(@D)
	awk -f $^ > $@

$(PIP):
	$(PYTHON) -m venv $(SCRATCH)/pip

$(ZIG)/zig: compiler.txt | $(PIP)
	$(PIP) install $(PIP_FLAGS) --upgrade --no-compile --target $(SCRATCH)/compiler --requirement $<
	chmod +x $@ && touch $@

$(ZSTD)/zstd.h: zstd.txt | $(PIP)
	rm -rf $(SCRATCH)/zstandard
	$(PIP) download $(PIP_FLAGS) --dest $(SCRATCH)/zstandard --requirement $<
	cd $(SCRATCH)/zstandard && tar -xzf *.tar.gz --strip-components 1
	touch $@

# libpokerdat. It needs GNU make, a C11 compiler and libzstd, and no Python. docs/load/c.md is its manual.
BUILD ?= ../../build
PREFIX ?= /usr/local
CFLAGS ?= -O3
PKG_CONFIG ?= pkg-config
ZSTD_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags libzstd 2>/dev/null)
ZSTD_LIBS ?= $(shell $(PKG_CONFIG) --libs libzstd 2>/dev/null || echo -lzstd)

VERSION := $(shell awk -F '"' '/^__version__/ { print $$2 }' ../pokerdat/__init__.py)
# Raised only if a program that was linked with an earlier library would break.
ABI := 1
TARGET := $(shell $(CC) -dumpmachine)

ifneq ($(findstring darwin,$(TARGET)),)
  SHARED := libpokerdat.$(ABI).dylib
  LINK_NAME := libpokerdat.dylib
  LINK_FLAGS := -dynamiclib -install_name @rpath/$(SHARED)
  TARGET_FLAGS := -fPIC -fvisibility=hidden
else ifneq ($(findstring mingw,$(TARGET))$(findstring windows,$(TARGET)),)
  SHARED := libpokerdat.dll
  LINK_FLAGS := -shared -static-libgcc
  # There gcc spills 32-byte vectors with aligned moves, to a stack aligned to 16.
  IS_GCC_FOR_X64 := $(filter x86_64-w64-mingw32,$(TARGET))
  TARGET_FLAGS := $(if $(IS_GCC_FOR_X64),-Xassembler -muse-unaligned-vector-move)
else
  SHARED := libpokerdat.so.$(ABI)
  LINK_NAME := libpokerdat.so
  LINK_FLAGS := -shared -Wl,-soname,$(SHARED)
  TARGET_FLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition
endif

SCRATCH := $(BUILD)/objects
SOURCES := $(wildcard ../c/*.c ../core/*.c ../core/*/*.c)
HEADERS := $(wildcard ../c/*.h ../core/*.h ../core/*/*.h)
OBJECTS := $(SOURCES:../%.c=$(SCRATCH)/%.o)
CMAKE_FILES := $(addprefix $(BUILD)/lib/cmake/pokerdat/pokerdat-,config.cmake config-version.cmake)
ALL_FLAGS = -std=c11 -I../core -I$(SCRATCH) $(TARGET_FLAGS) $(ZSTD_CFLAGS) $(CPPFLAGS) $(CFLAGS)

.PHONY: all static objects install always
.DELETE_ON_ERROR:

all: static $(BUILD)/lib/$(SHARED)
static: $(BUILD)/include/pokerdat.h $(BUILD)/lib/libpokerdat.a $(BUILD)/lib/pkgconfig/pokerdat.pc $(CMAKE_FILES)
objects: $(OBJECTS)

install: all
	mkdir -p "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib/pkgconfig" "$(DESTDIR)$(PREFIX)/lib/cmake/pokerdat"
	cp $(CMAKE_FILES) "$(DESTDIR)$(PREFIX)/lib/cmake/pokerdat"
	cp $(BUILD)/include/pokerdat.h "$(DESTDIR)$(PREFIX)/include"
	cp $(BUILD)/lib/pkgconfig/pokerdat.pc "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	@# New files, not new content: a running process may have the old library mapped.
	rm -f "$(DESTDIR)$(PREFIX)/lib/"libpokerdat.*
	cp -RP $(BUILD)/lib/libpokerdat.* "$(DESTDIR)$(PREFIX)/lib"

$(SCRATCH)/%.o: ../%.c $(HEADERS) $(SCRATCH)/pins.inc $(SCRATCH)/flags | $(SCRATCH)/has-zstd
	@mkdir -p $(@D)
	$(CC) $(ALL_FLAGS) -c $< -o $@

# Rewritten only when the command changes, so that no object outlives its flags.
$(SCRATCH)/flags: export COMMAND = $(CC) $(TARGET) $(ALL_FLAGS) $(LDFLAGS) $(ZSTD_LIBS)
$(SCRATCH)/flags: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$COMMAND" | cmp -s - $@ || printf '%s\n' "$$COMMAND" > $@

$(SCRATCH)/has-zstd: $(SCRATCH)/flags
	@mkdir -p $(@D)
	@$(CC) $(ALL_FLAGS) -E -include zstd.h -x c - </dev/null >/dev/null || \
	  { echo "libpokerdat needs zstd.h: install libzstd-dev, or set ZSTD_CFLAGS and ZSTD_LIBS" >&2; exit 1; }
	@touch $@

$(SCRATCH)/pins.inc: pins.awk ../pokerdat/data/tables.lock
	@mkdir -p $(@D)
	awk -f $^ > $@

$(BUILD)/include/pokerdat.h: ../core/pokerdat.h
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/lib/pkgconfig/pokerdat.pc: pokerdat.pc.in ../pokerdat/__init__.py
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< > $@

$(BUILD)/lib/cmake/pokerdat/%: %.in ../pokerdat/__init__.py $(SCRATCH)/flags
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/; s/@SHARED@/$(SHARED)/' $< > $@

$(BUILD)/lib/libpokerdat.a: $(OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/lib/$(SHARED): $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LINK_FLAGS) $(LDFLAGS) $^ $(ZSTD_LIBS) -lm -o $@
	$(if $(LINK_NAME),ln -sf $(SHARED) $(@D)/$(LINK_NAME))

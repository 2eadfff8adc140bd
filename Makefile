# SPDX-License-Identifier: GPL-2.0-only
VERSION := 0.1.0

prefix ?= /usr/local
O ?= build
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
Q := $(if $(filter 1,$(V)),,@)
say = $(if $(Q),@printf '  %-7s %s\n' $(1) $(2))

src := tools/inlay

# An optional library is used when pkg-config knows it, unless NO_<NAME>=1.
required_pkgs := libdw libelf libtraceevent libtracefs
optional = $(if $(NO_$(1)),,$(shell $(PKG_CONFIG) --exists $(2) && echo $(1):$(2)))
# libiberty has no pkg-config file, and distributions differ in where its header is.
has_libiberty = $(shell echo 'int main(void) { return rust_demangle_callback("", 0, 0, 0); }' | \
	$(CC) $(CPPFLAGS) -DHAVE_DECL_BASENAME -include $(1) -xc - -o /dev/null $(LDFLAGS) -liberty \
	2>/dev/null && echo $(1))
libiberty_header := $(if $(NO_LIBIBERTY),,$(or $(call has_libiberty,libiberty/demangle.h), \
	$(call has_libiberty,demangle.h)))
features := $(call optional,ZLIB,zlib) $(call optional,LZMA,liblzma) \
	$(call optional,ZSTD,libzstd) $(call optional,CAPSTONE,capstone) $(call optional,LIBMD,libmd) \
	$(call optional,NCURSES,ncursesw) \
	$(if $(libiberty_header),LIBIBERTY:libiberty) \
	$(if $(STATIC),,$(call optional,DEBUGINFOD,libdebuginfod))
feature_names := $(foreach f,$(features),$(firstword $(subst :, ,$(f))))
feature_pkgs := $(foreach f,$(features),$(lastword $(subst :, ,$(f))))

# libdebuginfod is loaded on demand: linking it would load curl and TLS at every start.
linked_pkgs := $(required_pkgs) $(filter-out libdebuginfod libiberty,$(feature_pkgs))
# Some libraries ask for feature macros, which _GNU_SOURCE covers.
pkg_cflags := $(patsubst -I%,-isystem %,$(filter-out -D_DEFAULT_SOURCE -D_XOPEN_SOURCE=%, \
	$(shell $(PKG_CONFIG) --cflags $(linked_pkgs) 2>/dev/null)))
pkg_libs := $(shell $(PKG_CONFIG) $(if $(STATIC),--static) --libs $(linked_pkgs) 2>/dev/null)
pkg_libs += $(if $(libiberty_header),-liberty)

warnings := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wformat=2 \
	-Wno-format-nonliteral -Wno-unused-parameter -Wno-missing-field-initializers \
	$(if $(WERROR),-Werror)
inlay_cflags := -std=gnu11 -pthread -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DINLAY_VERSION='"$(VERSION)"' -DINLAY_FEATURES='"$(or $(feature_pkgs),none)"' \
	$(feature_names:%=-DHAVE_%) -I$(src) -I$(O) $(warnings) \
	$(pkg_cflags)
inlay_libs := $(if $(STATIC),-static) $(pkg_libs) -pthread -lm

lib_sources := $(sort $(wildcard $(src)/*/*.c $(src)/*/*/*.c))
ifeq ($(filter NCURSES,$(feature_names)),)
lib_sources := $(filter-out $(src)/tui/% $(src)/session/browse/%,$(lib_sources))
endif
lib_objects := $(lib_sources:%.c=$(O)/%.o)

.PHONY: all clean libraries print-cflags FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(O)/inlay

libraries:
	@$(PKG_CONFIG) --exists $(required_pkgs) || { \
		echo "inlay needs $(required_pkgs): run scripts/bootstrap.sh build" >&2; exit 1; }

# Rewritten only when the flags change, which then rebuilds everything.
build_flags := $(CC) $(inlay_cflags) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(inlay_libs)
$(O)/flags: FORCE | libraries
	@mkdir -p $(@D)
	@echo '$(subst ',,$(build_flags))' | cmp -s - $@ || echo '$(subst ',,$(build_flags))' >$@

$(O)/%.o: %.c $(O)/flags
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(Q)$(CC) $(inlay_cflags) -MMD -MP $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(O)/libinlay.a: $(lib_objects)
	$(Q)rm -f $@
	$(Q)$(AR) qcs $@ $^

link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(inlay_libs) $(LDLIBS)

$(O)/inlay: $(O)/$(src)/main.o $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

# For clang-tidy and editors.
print-cflags:
	$(info $(inlay_cflags))

clean:
	rm -rf $(O)

# Each part of the project keeps its own rules beside its files.
include $(sort $(wildcard $(src)/*/*/rules.mk tests/rules.mk tests/*/rules.mk tests/*/*/rules.mk \
	Documentation/rules.mk scripts/rules.mk))

-include $(shell find $(O) -name '*.d' 2>/dev/null)

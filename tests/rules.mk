# SPDX-License-Identifier: GPL-2.0-only
# The unit and command-line tests. Neither needs root or a guest.

unit_tests := $(patsubst %.c,$(O)/%,$(sort $(wildcard tests/unit/*/*.c)))
cli_tests := $(sort $(wildcard tests/cli/*/*.t))
support_objects := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard tests/support/*.c)))

TESTS ?= $(filter-out $(EXCLUDED_TESTS),$(unit_tests) $(cli_tests))
PROVE ?= prove -j$(shell nproc)

$(O)/tests/%.o: inlay_cflags += -Itests

$(O)/libsupport.a: $(support_objects)
	$(Q)rm -f $@
	$(Q)$(AR) qcs $@ $^

$(unit_tests): %: %.o $(O)/libsupport.a $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

# Other rules add the programs and fixtures that their tests need to check-programs.
.PHONY: check check-programs
check-programs: $(O)/inlay $(unit_tests)

check: check-programs
	$(Q)BUILD=$(abspath $(O)) $(PROVE) --exec '' $(TESTS)

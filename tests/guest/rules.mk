# SPDX-License-Identifier: GPL-2.0-only
# The tests that boot a kernel.

# Workloads are static, so that a trace of one holds little but its own work. They take neither
# CFLAGS nor LDFLAGS, which may ask for a sanitizer.
guest_programs := $(patsubst %.c,$(O)/%,$(sort $(wildcard tests/guest/*.c)))

$(guest_programs): $(O)/%: %.c $(O)/flags
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(Q)$(CC) $(inlay_cflags) -O2 -static -o $@ $<

.PHONY: guest-programs
guest-programs: $(guest_programs)

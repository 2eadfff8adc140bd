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

# Kernels are kept outside $(O), so that "make clean" does not cost a build or a download.
KERNEL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/inlay
DEBIAN_SUITE ?= bookworm
GUEST_TESTS ?= $(sort $(wildcard tests/guest/*.t))
# What differs on a distribution's kernel: the buffer, the source of call sites, the debug files.
DEBIAN_TESTS ?= tests/guest/bpf.t tests/guest/cgroup.t tests/guest/endings.t \
	tests/guest/error-lines.t tests/guest/frames.t tests/guest/sampling.t

prove_in_guests = BUILD=$(abspath $(O)) TEST_KERNEL=$(1) $(PROVE) -j1 --timer --exec '' $(2)

.PHONY: vmcheck vmcheck-debian vmcheck-faults
vmcheck: $(O)/inlay guest-programs
ifeq ($(TEST_KERNEL),)
	$(Q)scripts/build-test-kernel $(KERNEL_CACHE)/test-kernel $(KERNEL_SOURCE)
endif
	$(Q)test -f $(or $(TEST_KERNEL),$(KERNEL_CACHE)/test-kernel)/bzImage || \
		{ echo "TEST_KERNEL=$(TEST_KERNEL) has no bzImage" >&2; exit 1; }
	$(Q)$(call prove_in_guests,$(or $(TEST_KERNEL),$(KERNEL_CACHE)/test-kernel),$(GUEST_TESTS))

vmcheck-debian: $(O)/inlay guest-programs
	$(Q)scripts/fetch-debian-kernel $(KERNEL_CACHE)/debian-$(DEBIAN_SUITE) $(DEBIAN_SUITE)
	$(Q)$(call prove_in_guests,$(KERNEL_CACHE)/debian-$(DEBIAN_SUITE),$(DEBIAN_TESTS))

# What faults.t does for a few system calls, for each of them.
vmcheck-faults:
	$(Q)FAULT_CALLS='1 1' FAULT_LIMITS="$$(seq -s ' ' 4 24)" GUEST_TIMEOUT=20000 \
		$(MAKE) vmcheck GUEST_TESTS=tests/guest/faults.t

# How often inlay catch names each planted cause first, on one CPU and on two.
.PHONY: catch-trials
catch-trials: $(O)/inlay guest-programs
	$(Q)for cpus in 1 2; do BUILD=$(abspath $(O)) tests/trials/catch \
		$(or $(TEST_KERNEL),$(KERNEL_CACHE)/test-kernel) $$cpus || exit; done

bench: guest-programs

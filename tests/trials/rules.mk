# SPDX-License-Identifier: GPL-2.0-only

# These count successes in real noise, so they are no part of any check. KERNELS has the two kernels
# of scripts/build-test-kernel, as A and B.
KERNELS ?= $(SAMPLES)/kernels

.PHONY: diff-trials
diff-trials: all guest-programs
	$(Q)rm -rf $(O)/diff-trials $(O)/bisect-trial
	$(Q)BUILD=$(abspath $(O)) tests/trials/bisect $(KERNELS)/B $(O)/bisect-trial
	$(Q)BUILD=$(abspath $(O)) tests/trials/diff $(KERNELS)/A $(KERNELS)/B \
		$(O)/diff-trials

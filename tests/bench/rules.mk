# SPDX-License-Identifier: GPL-2.0-only

BENCHMARKS ?= $(sort $(wildcard tests/bench/*.bench))

.PHONY: bench
bench: check-programs
	$(Q)for benchmark in $(BENCHMARKS); do \
		echo "# $$benchmark"; BUILD=$(abspath $(O)) $$benchmark || exit; \
	done

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every view gives the same totals as fold, on traces of a real kernel.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"
need_samples

kernel=(-k "$SAMPLES/kernels/A/vmlinux")
totals_agree "mix" "${kernel[@]}" "$SAMPLES/traces/mix.txt"
totals_agree "mix without times" "${kernel[@]}" "$SAMPLES/traces/mix-default-columns.txt"
totals_agree "mix, true times" "${kernel[@]}" --overhead=subtract --irqs=drop --sleep=drop \
	"$SAMPLES/traces/mix.txt"

done_testing

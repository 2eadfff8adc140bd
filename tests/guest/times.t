#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where time is exact, what is left after the tracer's cost is what an untraced run takes.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# A run of no rounds shows what starting and ending the program add to the trace.
guest --icount <<'EOF'
for _ in 1 2 3; do pipe-workload 40; done | sort -n | sed -n 2p >untraced
for rounds in 0 40; do
	inlay record -q --no-inline -o $rounds.dat -- pipe-workload $rounds >/dev/null || exit
done
EOF

true_time() {
	"$INLAY" fold -q --no-inline --overhead=subtract --irqs=drop --sleep=drop "$1" |
		awk '{ sum += $NF } END { print sum + 0 }'
}

# close_to_untraced NAME SUFFIX
close_to_untraced() {
	local percent=$((100 * ($(true_time "40.$2") - $(true_time "0.$2")) / $(cat untraced)))
	ok "$1, the time is $percent% of the untraced time" test "$percent" -ge 75 -a "$percent" -le 125
}

close_to_untraced "with the recording's calibration" dat
# Text keeps no calibration.
for rounds in 0 40; do
	"$INLAY" report -q --no-inline $rounds.dat >$rounds.txt
done
close_to_untraced "with the estimate" txt

done_testing

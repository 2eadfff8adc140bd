#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where time is exact, what is left after the tracer's cost is what an untraced run takes.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# Interrupts and other tasks, which are busy after the boot, only add to an untraced run: the least
# counts. A run of no rounds shows what starting and ending the program add to the trace.
guest --icount <<'EOF'
for run in 1 2 3 4 5; do
	for rounds in 0 40; do
		inlay record -q --no-inline -o $run-$rounds.dat -- pipe-workload $rounds >/dev/null || exit
	done
done
for _ in $(seq 15); do pipe-workload 40; done | sort -n | head -n 1 >untraced
EOF

true_time() {
	"$INLAY" fold -q --no-inline --overhead=subtract --irqs=drop --sleep=drop "$1" |
		awk '{ sum += $NF } END { print sum + 0 }'
}

# close_to_untraced NAME SUFFIX
close_to_untraced() {
	local run percent
	for run in 1 2 3 4 5; do
		echo $((100 * ($(true_time "$run-40.$2") - $(true_time "$run-0.$2")) / $(cat untraced)))
	done | sort -n >percents
	echo "# percent of the untraced time: $(xargs <percents)"
	percent=$(sed -n 3p percents)
	ok "$1, the median is $percent% of the untraced time" test "$percent" -ge 75 -a "$percent" -le 125
}

close_to_untraced "with the recording's calibration" dat
# Text keeps no calibration.
for recording in *.dat; do
	"$INLAY" report -q --no-inline "$recording" >"${recording%.dat}.txt"
done
close_to_untraced "with the estimate" txt

done_testing

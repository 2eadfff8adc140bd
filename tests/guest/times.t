#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where time is exact, what is left after the tracer's cost is what an untraced run takes.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# Interrupts and other tasks, which are busy after the boot, only add to an untraced run: the least
# counts. A run of no rounds shows what starting and ending the program add to the trace.
guest --icount <<'EOF'
for work in pipe file; do
	for run in 1 2 3; do
		for rounds in 0 80; do
			inlay record -q --no-inline -o $work-$run-$rounds.dat -- $work-workload $rounds \
				>/dev/null || exit
		done
	done
	for _ in $(seq 15); do $work-workload 80; done | sort -n | head -n 1 >$work.untraced
done
EOF

true_time() {
	"$INLAY" fold -q --no-inline --overhead=subtract --irqs=drop --sleep=drop "$1" |
		awk '{ sum += $NF } END { print sum + 0 }'
}

# close_to_untraced NAME SUFFIX
close_to_untraced() {
	local work run left percent
	for work in pipe file; do
		for run in 1 2 3; do
			left=$(($(true_time "$work-$run-80.$2") - $(true_time "$work-$run-0.$2")))
			echo $((100 * left / $(cat $work.untraced)))
		done | sort -n >percents
		echo "# percent of the untraced time: $(xargs <percents)"
		percent=$(sed -n 2p percents)
		ok "$1, the $work workload's median is $percent% of its untraced time" \
			test "$percent" -ge 75 -a "$percent" -le 125
	done
}

close_to_untraced "with the recording's calibration" dat
run fold -q --no-inline --overhead=subtract --irqs=drop --sleep=drop file-2-80.dat
is "such times come without a warning" "$status $(cat err)" "0 "
# Text keeps no calibration.
for recording in *.dat; do
	"$INLAY" report -q --no-inline "$recording" >"${recording%.dat}.txt"
done
close_to_untraced "with the estimate" txt

done_testing

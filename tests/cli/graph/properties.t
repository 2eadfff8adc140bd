#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The graph against a simulated machine, whose true stacks are known.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/promises.sh
. "$ROOT/tests/support/promises.sh"

fixture=$BUILD/fixture
need_fixture
kernel=(-k "$fixture/vmlinux" --modules "$fixture/demo.ko")

simulate() {
	"$ROOT/tests/support/machine.py" "$fixture/trace.txt" "$@"
}

# Each stack is the end of a true one: some callers may be missing, but none is made up.
# An interrupt in a hook is left out: where its neighbour is lost, its place cannot be known.
no_false_parent() {
	"$INLAY" fold --no-inline --irqs=drop --root=none --weight=calls trace.txt >got 2>/dev/null &&
		awk 'NR == FNR { stack = $1
				 do known[stack]; while (sub(/^[^;]*;/, "", stack)); next }
		     !($1 in known) { print "# false stack: " $1; wrong = 1 }
		     END { exit wrong }' truth.folded got && [ -s got ]
}

for seed in ${SEEDS:-1 2 3 4}; do
	for columns in task-column no-task-column; do
		name="seed $seed, $columns"
		simulate "$seed" $columns
		run fold --no-inline --root=none trace.txt
		same "$name: every nanosecond is counted once, where it was spent" out truth.folded
		ok "$name: the report only adds lines, which nest" only_adds_lines trace.txt "${kernel[@]}"
		ok "$name: added frames carry no weight" only_adds_frames trace.txt "${kernel[@]}"
		ok "$name: the report reads back" reads_back trace.txt "${kernel[@]}"
		REPORT='--compact --srcline --per-task' ok "$name: so does its other layout" \
			reads_back trace.txt "${kernel[@]}"

		simulate "$seed" $columns losses
		ok "$name, losses: no parent is false" no_false_parent
		ok "$name, losses: the report only adds lines" only_adds_lines trace.txt "${kernel[@]}"
		ok "$name, losses: the report reads back" reads_back trace.txt "${kernel[@]}"
	done
done
ok "the size of the reads makes no difference" ignores_read_sizes trace.txt "${kernel[@]}"

# The kernel's text, for longer than it takes to tell what a trace is, and then inlay's own.
for _ in $(seq $((3000 / $(grep -c '(' "$fixture/trace.txt") + 1))); do cat "$fixture/trace.txt"; done >raw.txt
"$INLAY" report -q "${kernel[@]}" "$fixture/trace.txt" >annotated.txt
cat raw.txt annotated.txt >mixed.txt
cat raw.txt "$fixture/trace.txt" | "$INLAY" fold -q --root=none "${kernel[@]}" - >all-raw
prints "both kinds of text in one file keep their frames" fold --root=none "${kernel[@]}" mixed.txt <all-raw
run report "${kernel[@]}" mixed.txt
is "in a report too" "$(tail -n 1 err)" "$("$INLAY" fold "${kernel[@]}" mixed.txt 2>&1 >/dev/null | tail -n 1)"
cat annotated.txt raw.txt >mixed.txt
run fold -q "${kernel[@]}" mixed.txt
has "the other way round, -k is said to be unused" err 'warning: .*-k adds none'

done_testing

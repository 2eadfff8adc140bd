#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Input that is no function_graph trace, or is past a limit.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

: >empty
refuses "an empty file" "empty is empty" fold empty
refuses "an empty pipe" "standard input is empty" fold - < <(:)
refuses "a missing file" "cannot open missing: No such file" fold missing
refuses "a directory" "cannot read \.: Is a directory" fold .
refuses "a program" "is an ELF file" fold "$INLAY"
refuses "C source" "not a function_graph trace; it begins: // SPDX" fold "$ROOT/tools/inlay/main.c"
refuses "prose" "not a function_graph trace" fold "$ROOT/COPYING"
refuses "text without end" "not a function_graph trace, as far as" \
	fold - < <(yes "All work and no play makes a line that is not a call, nor anything else.")
echo "a;b 1" >folded
refuses "folded stacks, where calls are needed" "holds folded stacks" report folded
printf '# tracer: function_graph\n 0)   1.000 us    ;  a();\n' >damaged
refuses "a header over lines that are all damaged" "its lines are damaged:  0\)" fold damaged

echo "  sh-12  [000] d..1.  5.000001: vfs_read <-ksys_read" >calls
refuses "the function tracer" "of the function tracer" fold calls
has "... with the command for the right one" err "trace-cmd record -p function_graph"
echo "  sh-12  [000] d..1.  5.000001: sched_wakeup: comm=a pid=1" >events
refuses "trace events alone" "of the nop tracer" fold events
printf '# tracer: wakeup_rt\n  sh-12  0d..1  12us+: a <-b\n' >latency
refuses "a tracer that its header names" "of the wakeup_rt tracer" fold latency

# leaf CPU DEPTH NAME_LENGTH: two plain calls, and then such a one.
leaf() {
	printf ' 0)   1.000 us    |  a();\n%.0s' 1 2
	printf ' %s)   1.000 us    |  %*s' "$1" $((2 * $2)) ""
	head -c "$3" /dev/zero | tr '\0' f
	echo "();"
}

# limit NAME REGEX 'LEAF AT THE LIMIT' 'LEAF PAST IT'
limit() {
	# shellcheck disable=SC2086
	leaf $3 >at-limit && leaf $4 >past
	run fold --no-inline --strict at-limit
	has "$1 at the limit" err "^inlay: 3 calls"
	refuses "$1 past the limit" "past:3: $2" fold --no-inline past
}

limit "a CPU" "the CPU number is past the limit of 8192" "8191 0 1" "8192 0 1"
limit "a depth" "the stack is past the limit of 1024" "0 1023 1" "0 1024 1"
limit "a line" "the line is longer than the limit of 1 MiB" "0 0 1048552" "0 0 1048553"
refuses "a line without end" "zero:1: the line is longer" fold /dev/zero
refuses "braces without end" "limit of 1024 levels" fold --no-inline - < <(yes "0) | a() {")
echo "CPU:99999999999999999999999 [LOST 1 EVENTS]" >>at-limit
refuses "a loss on a CPU past the limit" "at-limit:4: the CPU number" fold --no-inline at-limit

# within KIBIBYTES ARGUMENT...: runs inlay in so much address space, on ever more tasks.
within() {
	(ulimit -v "$1" && exec "$INLAY" "${@:2}" - >/dev/null 2>err) \
		< <(awk 'BEGIN { for (pid = 1; ; pid++) printf " 0) a-%d |               |  f() {\n", pid }')
	echo "status $?" >>err
}

# A sanitizer reserves terabytes of address space.
if ! grep -q -- -fsanitize= "$BUILD/flags" &&
	awk '$1 == "MemAvailable:" { exit $2 < 1500000 }' /proc/meminfo; then
	# The allocation that fails differs with the limit. After a small one, no memory is left.
	for case in {10,12,14,16,18,20}"0000 report" "200000 fold" "200000 fold --root=task"; do
		# shellcheck disable=SC2086
		within $case --no-inline
		has "out of memory, with the place: $case" err \
			'cannot keep what is needed after line [1-9][0-9]*, with [1-9][0-9]* live tasks'
		has "and the status" err '^status 2$'
	done
	within 1000000 fold --no-inline
	has "a task past the limit" err 'line 4194305: past the limit of 4194304 live tasks'
else
	skip "running out of memory" "needs 1.5 GB, and a build without sanitizers"
fi

done_testing

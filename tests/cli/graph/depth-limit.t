#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Calls so deep that the kernel records none of their callees.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# stack FRAMES [COMMENT]: one top-level call, with two leaves at the bottom.
stack() {
	awk -v last=$(($1 - 1)) -v comment="${2:-}" 'BEGIN {
		for (i = 0; i < last; i++)
			printf " 0)               |  %*sf() {%s\n", 2 * i, "", comment
		for (i = 0; i < 2; i++)
			printf " 0)   1.000 us    |  %*sleaf();%s\n", 2 * last, "", comment
		for (i = last; i--;)
			printf " 0)   3.000 us    |  %*s}\n", 2 * i, ""
	}'
}

# marks NAME COUNT: in the report of trace.txt, and in its summary.
marks() {
	run report --no-inline trace.txt
	is "$1" "$(grep -c 'leaf();.* /\* at the depth limit \*/$' out) $(grep -c 'depth limit' out)" "$2 $2"
	is "$1, in the summary" "$(grep -oE '[0-9]+ calls at the depth limit' err || echo 0)" \
		"$([ "$2" = 0 ] && echo 0 || echo "$2 calls at the depth limit")"
}

stack 50 >trace.txt
run tree --no-inline trace.txt
has "tree marks them too" out ' leaf!$'

for frames in 50 61 69 70 81 98; do
	stack $frames >trace.txt
	marks "$frames frames fill some kernel's stack" 2
done
for frames in 49 51 80 82; do
	stack $frames >trace.txt
	marks "$frames fill none" 0
done

stack 50 >trace.txt
"$INLAY" report -q --no-inline trace.txt >marked.txt 2>err
has "a kernel that is not known is not blamed" err 'limit of some kernels, 50 frames'
"$INLAY" fold -q --no-inline trace.txt >direct 2>/dev/null
prints "the marks read back" fold --no-inline --strict marked.txt <direct
has "other views count the calls too" err '2 calls at the depth limit'
cp marked.txt again.txt
prints "and are not doubled" report --no-inline again.txt <marked.txt
run report --no-inline --graph-opts depth=10 trace.txt
lacks "a call that a filter has cut short is not marked" out 'depth limit'

{ stack 50; yes ' 0)   1.000 us    |  other();' | head -n 20000; stack 51; } >trace.txt
marks "a deeper call rules a limit out, however much later" 0
run fold --no-inline - < <(cat trace.txt)
lacks "in the summary of a stream too" err 'depth limit'

stack 50 ' /* <-f+0x10/0x20 */' >trace.txt
marks "a kernel with return addresses holds more than 50" 0
stack 81 ' /* <-f+0x10/0x20 */' >trace.txt
marks "but may hold 81" 2

header='# function_graph latency trace v1.1.5 on'
{ echo "$header 5.10.60"; stack 50; } >trace.txt
marks "a header may name an old kernel" 2
has "whose limit is known" err 'limit of the kernel, 50 frames'
{ echo "$header 6.12.1"; stack 50; } >trace.txt
marks "or a new one" 0

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Text that went through terminals, editors, mail and logs.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/mangled.sh
. "$ROOT/tests/support/mangled.sh"

command -v python3 >/dev/null || skip_all "python3 is not installed"

# A tree of calls, each with a name of its own, so that any false parent shows.
awk 'function line(duration, depth, body) {
	printf "%12.6f |   0)    load-62     | %14s|  %*s%s\n", 11 + ++time / 1e6, duration, 2 * depth, "", body
}
function call(depth, caller,    name, start, i) {
	name = "f" ++count
	start = time
	if (depth == 7 || (depth > 1 && count % 3 == 0))
		return line("0.500 us    ", depth, name "(); /* <-" caller "+0x" count "/0x800 */")
	line("", depth, name "() { /* <-" caller "+0x" count "/0x800 */")
	for (i = 0; i < 2; i++)
		call(depth + 1, name)
	line(sprintf("%-12s", sprintf("%.3f us", time - start)), depth, "} /* " name " */")
}
BEGIN { print "# tracer: function_graph"; call(0, "top") }' >trace

survives_people trace --no-inline
survives_cuts trace 9

for way in crlf colours quoted dmesg utf-16le tab-stops-4 no-break-spaces; do
	run report --no-inline --graph-opts retaddr --strict "mangled/$way"
	same "report undoes $way" out trace
done

# The first column differs with the options, and a prefix must be told from each.
cut -d'|' -f2- trace >from-cpu
sed 's/^ *0) //' from-cpu >from-task
cut -d'|' -f3- trace >from-duration
for columns in from-cpu from-task from-duration; do
	"$INLAY" fold -q --no-inline "$columns" >want
	for prefix in 'run1.txt:' 'web_1  | ' '[  5.000123] ' '09:14:52.123456 ' 'box app[12]: '; do
		sed "s/^/$prefix/" "$columns" >prefixed
		run fold --no-inline --strict prefixed
		same "'$prefix' before the columns $columns" out want
	done
done
sed -e '5s/^[^|]*|//' -e '9s/\.0/ 0/' -e '10s/\.0/.x/' -e '20,$s/load-62/sh-6200/' trace >stray
run report --no-inline --graph-opts retaddr stray
is "a damaged first column is no prefix of the lines after it" "$(tail -n 40 out)" "$(tail -n 40 stray)"
cp trace other
grep -H '' trace other >two
run fold --no-inline two
has "a prefix is shown" err "columns start after 'trace:'"
has "and one that names another file is a warning" err "warning: two:[0-9]+: the prefix changes to 'other:'"

run fold --no-inline - < <(cat mangled/gzip)
if ! can_unpack gzip; then
	skip "a compressed pipe" "built without zlib"
else
	same "a compressed pipe" out clean.folded
	head -c 300 mangled/gzip >short.gz
	refuses "compressed data that is cut" "short.gz: the gzip data is cut short" fold short.gz
	{ head -c -8 mangled/gzip && echo 12345678; } >wrong.gz
	refuses "compressed data that is corrupt" "wrong.gz: the gzip data is corrupt" fold wrong.gz
fi

run fold --no-inline mangled/prompt
has "lines that are not understood are counted, and the first is shown" err \
	"2 lines not understood; the first, line 1, .*root@box:~# cat trace"
refuses "--strict makes them an error" "prompt:1: the line is no part of a trace: root@box" \
	fold --strict mangled/prompt

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The flame graph as a file: what a viewer without scripts shows.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

command -v python3 >/dev/null || skip_all "python3 is not installed"

# draw ARGUMENT...: leaves the picture in "out", and its frames in "frames".
draw() {
	run flame "$@"
	svg_frames out >frames
}

# The frames' names, in the order of the file.
names() {
	cut -d' ' -f4- frames | cut -d'|' -f1 | paste -sd' '
}

y_of() {
	awk -v start="$1|" 'index($4, start) == 1 { print $2; exit }' frames
}

annotated_trace >trace
draw --width 1024 trace
has "the whole is as wide as asked, less the margins" frames '^12 [0-9]+ 999 all\|total: 10.0 us \(10,000 ns\)'
has "a tooltip gives total, self, share and calls" frames \
	'^12 [0-9]+ 799 vfs_read\|not inlined\|total: 8.00 us .*80.00%\|self: 1.50 us .*15.00%.*calls: 1$'
has "an inlined frame is as wide as its calls" frames ' 549 new_sync_read\|inlined\|'
has "it is hatched" out 'url\(#inlined\)'
has "the legend explains that" out '>inlined \(as wide'
has "the subtitle speaks of the tracer's share" out "class=\"note\".*10.0 us in 8 traced calls.*tracer"
lacks "a sound trace gets no warning" out 'class="warning"'
ok "stacks grow upwards" test "$(y_of vfs_read)" -lt "$(y_of all)"
cp out first.svg
run flame --width 1024 -o second.svg - <trace
same "the same input gives the same bytes" second.svg first.svg

draw --inverted --title 'A <b> & c' trace
ok "--inverted lets them hang" test "$(y_of vfs_read)" -gt "$(y_of all)"
has "the title stays text" out '>A &lt;b&gt; &amp; c<'
draw --weight=calls trace
has "--weight=calls counts calls" frames ' all\|total: 8 calls'
draw --min-width 500 trace
is "--min-width leaves out thinner frames" "$(names)" "all cat ksys_read vfs_read new_sync_read ext2_read [ext2]"
has "and the picture says so" out '>6 thin frames left out'
draw --reverse --root=none --no-inline -G vfs_read trace
is "--reverse merges from the innermost frame" "$(names)" \
	"all _raw_spin_lock vfs_read copy_page.isra.0 ext2_read [ext2] vfs_read ext2_read [ext2] vfs_read vfs_read"
has "with its self time and its calls" frames '_raw_spin_lock\|.*self: 1.50 us.*calls: 2$'

# 20 stacks of 500 frames, each with time of its own, are 2.5 million frames when reversed.
awk 'BEGIN { for (i = 0; i < 20; i++) {
	for (j = 0; j < 500; j++) printf " 0)               |  %*sf%d_%d() {\n", 2 * j, "", i, j
	while (j--) printf " 0)   %d.000 us    |  %*s}\n", 500 - j, 2 * j, "" } }' >deep.txt
peak_kib() {
	python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' "$INLAY" flame -q -o deep.svg "$@"
}
plain_kib=$(peak_kib deep.txt)
ok "--reverse needs little more memory on deep stacks" \
	test "$(peak_kib --reverse --root=none deep.txt)" -lt $((plain_kib + 100000))
is "and counts each frame that it leaves out" \
	$(($(sed -n 's/.*"omitted": *\([0-9]*\).*/\1/p' deep.svg) + $(grep -Eo '\[[0-9]+(, [0-9]+){9}\]' deep.svg | wc -l))) \
	$((1 + 20 * 500 * 501 / 2))

draw -k "$BUILD/fixture/vmlinux" "$BUILD/fixture/trace.txt"
has "debug info gives the file and the line" frames 'new_sync_read\|inlined\|fs/read_write.c:[0-9]+\|'
has "and the origins in the legend" out '>fs</text>'
if built_with capstone; then
	draw -k "$BUILD/fixture/vmlinux" "$BUILD/fixture/trace-no-retaddr.txt" --call-sites=infer
	has "inferred frames are marked" frames '\|inlined, inferred\|'
else
	skip "inferred frames are marked" "built without capstone"
fi

{ cat trace; echo 'CPU:1 [LOST 7 EVENTS]'; } >lossy
draw lossy
has "lost events are stated in the picture" out 'class="warning".*>7 events lost'

head -n -1 trace >unfinished
draw unfinished
has "so are calls without an exit" out 'class="note".* 1 call without an exit'

hostile_trace >hostile
draw hostile
is "hostile names stay text" "$(names)" \
	"all </text><script> vfs_read ]]>' vfs_read a&b\" vfs_read bad\\xff\\x1b vfs_read x;y z 7 vfs_read"

printf '%s\n' 'main;read;read_[k] 1.25' 'main;a b_[i] 0.5' 'what is this' 'main;read;read_[k] 0.25' \
	'nor this' >stacks
draw stacks
is "folded text keeps its marks" "$(names)" "all main a b read read [kernel]"
has "fractions are summed" frames 'read \[kernel\]\|not inlined\|total: 1.5 samples, 75.00%'
has "an inlined frame may have samples" frames 'a b\|inlined\|.*self: 0.5 samples'
has "the first bad line is shown" err 'what is this'
has "bad lines are counted in the picture" out '>2 lines of the input not understood'

refuses "folded text cannot be filtered" 'cannot be filtered' flame -G read stacks
run flame --overhead=subtract stacks
has "nor its times corrected" err 'warning: stacks holds folded stacks'
printf '%s\n' 'main;u_[u];f_[i];g 1' 'main;u_[u];f_[i];h 2' 'main;f_[i] 4' 'alone_[i] 8' >stacks
draw --no-inline stacks
is "--no-inline leaves out its added frames" "$(names)" "all alone main g h"
has "but not their counts" frames ' main\|.*total: 7 samples'

"$INLAY" fold -q trace >stacks
draw stacks
has "a trace's folded text has the trace's total" frames ' all\|total: 10,000 samples'

awk 'BEGIN { for (i = 0; i < 30000; i++) printf "t%d;f%0200d;g 1\n", i % 100, i }' >many
draw many
ok "a large input gives a small file" test "$(wc -c <out)" -lt 4000001
has "that still has the total" frames ' all\|total: 30,000 samples'
is "and all the wide frames" "$(grep -c ' t[0-9]*|' frames)" 100

: >empty
refuses "empty input is an error" 'empty' flame -o first.svg empty
same "that leaves the earlier picture" first.svg second.svg
echo 'main;idle 0' >zero
refuses "so is input without weight" 'nothing to draw' flame zero
refuses "or without a selected call" 'nothing to draw' flame --comm nobody trace
printf 'a 900000000000000000\nb 900000000000000000\n' >huge
refuses "counts that would overflow are refused" 'add up to' flame huge
{ seq -s';' -f 'f%g;g_[i]' 1024; seq -s';' -f 'f%g' 1100; } | sed 's/$/ 1/' >deep
refuses "a stack past the limit is refused" 'deep:2: .*limit of 1024' flame deep
refuses "a width without room is refused" 'width' flame --width 10 trace
refuses "a full disk is an error" 'No space left' flame -o /dev/full trace

python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$INLAY" flame trace </dev/null >terminal
has "a terminal gets a hint" terminal 'give -o FILE'
lacks "and no SVG" terminal '<svg'

done_testing

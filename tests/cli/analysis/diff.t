#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What inlay diff finds, and how it says it.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

rows='[(f["name"], f["change"], f["self_delta_ns"], f["cause"]) for f in functions]'
runs base
runs slow lookup=3000 helper=call

run diff --json base base
is "a side is unchanged against itself" "$(field 'version, verdict, functions, inlining')" \
	"1, unchanged, [], []"
is "the tracer's cost is taken out" "$(field 'base["runs"], base["total_ns"]')" "3, 100000"

for helper in call clone; do
	runs $helper helper=$helper
	run diff --json base $helper
	is "a function that is no longer inlined ($helper) is neither new nor slower" \
		"$(field 'verdict, functions, inlining')" \
		"unchanged, [], [{name: helper, base: inlined, new: outlined}]"
done
run diff --json call clone
is "a clone and its part are their function" "$(field 'verdict, functions, inlining')" \
	"unchanged, [], []"

run diff --json base slow
is "a slowdown under such a function is found" "$(field "verdict, $rows")" \
	"regression, [(lookup, slower, 20000, per_call)]"
is "with its path" "$(field 'functions[0]["path"]')" "[load, sys_open, helper, lookup]"

prints "the table" diff -q base slow <<'EOF'
regression: traced time +20.0%, from 100 us to 120 us
  95% confidence interval +20.0% to +20.0%; the smallest change that could be seen is 0.0%

  Median of 3 and 3 runs             Base     New    Change  Noise
  traced, less the tracer's cost   100 us  120 us  +20.0 us   0 ns
  the tracer's cost for each call  400 ns  400 ns             0 ns

  Function            Self   Noise      Was     Total     Calls  Change
  lookup          +20.0 us  100 ns  10.0 us  +20.0 us  10 -> 10  slower per call
  (the other 24)      0 ns                                       within the noise

  lookup
    +20.0 us by way of load > sys_open > helper > lookup

  no longer inlined: helper
EOF

runs busy locks=8 extra=700 lookup=500
run diff --json base busy
is "more calls, a new function and a faster one" "$(field "$rows")" \
	"[(lock, slower, 12000, calls), (audit, new, 7000, calls), (lookup, faster, -5000, per_call)]"
mv out forward
run diff --json busy base
negates "swapping the sides negates every figure" forward out
is "and what was new is removed" "$(field 'verdict, functions[1]["change"]')" "improvement, removed"
run diff --top 1 base busy
has "what the table leaves out is summed" out '\(the other 25\) +\+2.00 us +2 changed'

runs stalled stall=400000
run diff --json base stalled
is "one stall decides nothing" "$(field 'verdict, functions, total_delta_ns')" "unchanged, [], 0"
runs interrupted irq=5000
run diff --json base interrupted
is "interrupts are reported apart" "$(field 'total_delta_ns, new["irq_ns"]')" "0, 50000"

runs double rounds=20
ends "different amounts of work are pointed out" 0 'different amounts of work.*2\.00 times' base double
run diff --json --normalize sys_open base double
is "--normalize compares per call" "$(field 'verdict, new["total_ns"], warnings')" \
	"unchanged, 10000, []"
run diff --json --weight=calls call busy
is "--weight=calls counts calls, but none that only one side can see" \
	"$(field 'unit, [(f["name"], f["self_delta_ns"]) for f in functions]')" \
	"calls, [(lock, 60), (audit, 10)]"

prints "folded output has two counts, and hidden time with its caller" diff -q --folded base slow <<'EOF'
load;sys_close 61000 61000
load;sys_open 25000 25000
load;sys_open;helper;lookup 10000 30000
load;sys_open;lock 4000 4000
EOF

"$INLAY" diff -q --json <(cat base/run1.txt) - <slow/run1.txt >out 2>err
is "pipes can be compared" "$(field "$rows")" "[(lookup, slower, 20000, per_call)]"

ends "a depth that inlining moves gets a warning" 0 'depth= cuts' --graph-opts depth=2 base slow

runs below irq=-100
runs above irq=2000
run diff below/run1.txt above/run1.txt
has "interrupts take no less than no time, and one run shows no noise" out \
	'^  interrupts +0 ns +20.0 us +\+20.0 us +unknown$'

printf '%s\n' 'app;libc.so.6;read;f_[i];g_[k] 4000' 'app;libc.so.6;read 2000' 'app;libc.x 900' >a.folded
printf '%s\n' 'app;libc.so.6;read;f;g 9000' 'app;libc.so.6;read;f 1500' 'app;libc.so.6;read 500' \
	'app;libc.x 900' >b.folded
ends "folded text is taken, and nothing subtracted" 0 'no overhead was subtracted' --json a.folded b.folded
is "its frames are matched too" "$(field "unit, $rows, inlining[0]['name']")" \
	"samples, [(g, slower, 5000, None)], f"
run diff --folded a.folded b.folded
has "dots in its names are no clone suffixes" out '^app;libc\.so\.6;read 2000 2000$'
ends "a filter on it is refused" 128 'cannot be filtered' -G read a.folded b.folded

"$INLAY" fold -q above/run1.txt >a.folded
ends "beside a trace it is taken for time" 0 'taken for nanoseconds' --json a.folded above/run1.txt
is "and what it cannot count is no change" "$(field 'verdict, functions, new["irq_ns"]')" "unchanged, [], 0"
"$INLAY" fold -q base/run1.txt >a.folded
"$INLAY" fold -q --no-inline base/run1.txt >b.folded
run diff --json --no-inline a.folded b.folded
is "--no-inline applies to it" "$status $(field verdict)" "0 unchanged"

printf 'main;%s 1000\n' $'<b>|\e[2J__x' >a.folded
printf 'main;%s 9000\n' $'<b>|\e[2J__x' >b.folded
run diff a.folded b.folded
has "a name stays text on a terminal" out '^  <b>\|\\x1b\[2J__x '
run diff --markdown -o report.md a.folded b.folded
has "and in a Markdown table" report.md '^\| \\<b>\\\|\\\\x1b\\\[2J\\_\\_x +\| +\+8000 \|'
has "which carries the warnings" report.md '^- no overhead was subtracted'

run diff --svg diff.svg base slow
ok "the picture is well-formed, and marks the inlining" python3 -c '
import xml.etree.ElementTree as tree
assert any(e.tag.endswith("title") and e.text.startswith("helper") and "no longer inlined" in e.text
           for e in tree.parse("diff.svg").iter())'

fixture=$BUILD/fixture
if has_fixture; then
	builds=(-k "$fixture/vmlinux" -k "$fixture/other/vmlinux" --base-modules "$fixture/demo.ko"
		--new-modules "$fixture/other/demo.ko")
	run diff --json "${builds[@]}" "$fixture/trace.txt" "$fixture/other/trace.txt"
	is "two real builds" \
		"$(field '[(f["name"], f["file"]) for f in functions], [(f["name"], f["new"]) for f in inlining]')" \
		"[(fdget, fs/read_write.c)], [(new_sync_read, outlined)]"
	run diff --json -G new_sync_read "${builds[@]}" "$fixture/trace.txt" "$fixture/other/trace.txt"
	is "a root that one side inlines is not blamed" \
		"$(field 'functions, total_delta_ns, [f["name"] for f in inlining]')" "[], 0, [new_sync_read]"
	ends "a vmlinux of another build makes NEW unusable" 125 'does not match' \
		-k "$fixture/vmlinux" "$fixture/trace.txt" "$fixture/other/trace.txt"
	ends "or BASE" 128 'does not match' \
		-k "$fixture/other/vmlinux" "$fixture/trace.txt" "$fixture/other/trace.txt"
else
	skip "two real builds" "no fixture on this machine"
fi

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay diff on samples, here those of perf script and bpftrace: it tells drift from change.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

sampled() {
	python3 -S "$ROOT/tests/support/diff_stacks.py" "$@"
}

blamed='[f["name"] for f in functions if f["change"] != "unchanged"]'

# judges NAME 'STATUS VERDICT, SAW, [BLAMED]' ARGUMENT...
judges() {
	run diff --json "${@:3}"
	is "$1" "$status $(field "verdict, drift['saw'], $blamed")" "$2"
}

sampled base
sampled same
sampled busy slowness=1.5
sampled slow extra=20
sampled both extra=20 slowness=0.6
judges "no change" "0 unchanged, neither, []" --fail-above 8% base same
judges "a slower machine" "0 unchanged, drift, []" --fail-above 8% base busy
has "is pointed out" err 'taken for drift.*--drift=keep'
is "and measured" "$(field '40 < drift["percent"] < 60, drift["basis"]')" "True, rest"
run diff --drift=keep --fail-above 8% base busy
is "or counted" "$status" 1
judges "a slower function" "1 regression, change, [helper_3_4]" --fail-above 8% base slow
judges "the same on a faster machine" "1 regression, both, [helper_3_4]" --fail-above 8% base both
is "has its true size" "$(field '17 < judged_by["delta_percent"] < 23, judged_by["metric"], unit')" \
	"True, samples, ns"
is "and adds up" "$(field 'sum(f["self_delta_ns"] for f in functions) + rest_delta_ns == total_delta_ns')" True
judges "the other way round" "0 improvement, both, [helper_3_4]" --fail-above 8% both base
judges "a limit on its caller" "1 regression, both, [helper_3_4]" --fail-above sys_3=50% base both
judges "a limit on another" "0 regression, both, [helper_3_4]" --fail-above sys_4=50% base both
agrees "the picture has the same figures" base both

run diff base both
has "the table says that the machine drifted" out 'drift: the whole machine was faster for NEW'
has "and what changed" out 'change: 1 function stands out, with \+[12][0-9]\.[0-9]% of the total'
has "and where" out 'by way of work > do_syscall_64 > sys_3 > helper_3_4'
has "the samples are summed up" err '^inlay: [0-9]+ samples of cpu-clock'

sampled slight extra=3
run diff --drift=keep base slight
has "a verdict that rests on a function gives that one's figure" out \
	'^regression: \+[23]\.[0-9]% of the sampled time in helper_3_4, give or take'

ends "a limit within the noise asks for runs" 125 'about [0-9]+ more a side would do' \
	--drift=keep --fail-above 4% base same
run diff --json --drift=keep --fail-above 4% base same
is "and so does the JSON" "$(field 'more_runs > 0')" True

sampled noisy irq=30
run diff --json base noisy
is "interrupts are set apart" "$(field 'verdict, base["irq_ns"], 60e6 < new["irq_ns"] < 90e6')" \
	"unchanged, 0, True"
has "but their rise is pointed out" err 'interrupts rose.*--irqs=separate'
judges "or ranked" "0 regression, change, [net_rx]" --irqs=separate base noisy

sampled idling idle=100
sampled working idle=80 extra=20
judges "idle time makes up for nothing" "1 regression, change, [helper_3_4]" --fail-above 8% idling working
is "and is reported apart" "$(field '230e6 < base["sleep_ns"] < 270e6')" True

mkdir suite-base suite-new
cp -r base idling suite-base
cp -r same suite-new/base
cp -r working suite-new/idling
run diff --json --fail-above 8% suite-base suite-new
is "a suite" "$status $(field '[b["verdict"] for b in benchmarks]')" "1 [unchanged, regression]"

sampled bpf-base event=bpftrace
sampled bpf-slow event=bpftrace extra=20 slowness=1.4
judges "bpftrace's counts" "1 regression, both, [helper_3_4]" --fail-above 8% bpf-base bpf-slow
run diff --json base/run1.txt - <slow/run1.txt
is "one run a side, from a pipe" "$(field "$blamed")" "[helper_3_4]"

ends "time cannot be compared with counts" 125 'tell time.*' base bpf-slow
run diff --weight=samples --root=none --fail-above 8% base bpf-slow
is "samples can" "$status" 1
sed '/sys_\|do_syscall/d' same/run1.txt >flat.txt
ends "nor stacks with single addresses" 125 'only BASE has call stacks' base/run1.txt flat.txt
runs traced
ends "nor samples with a trace" 125 'has only samples, and traced/run1.txt has none' base traced
ends "samples have no calls" 128 'has only samples, and --weight=calls needs a trace' \
	--weight=calls base same
ends "a filter that takes none" 128 'no samples to compare' -G absent base same
mkdir copies
for copy in 1 2 3; do cp same/run1.txt copies/$copy.txt; done
ends "copies count once" 125 'has 1 run without the copies' --fail-above 8% base copies

done_testing

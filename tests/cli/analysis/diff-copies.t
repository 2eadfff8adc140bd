#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay diff counts a run once, and does not take a part of one for less work.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

counts='base["runs"], new["runs"]'
figures='verdict, total_delta_ns, total_noise_ns, functions, new["overhead"]'
runs base speeds=1,1.01,0.98
runs new speeds=1.02,0.99,1.03

cp -r new padded
cp new/run1.txt padded/renamed
ln padded/run1.txt padded/second
sed 's/$/\r/' new/run2.txt >padded/run2.windows
ln -s "$PWD/new/run3.txt" padded/z
if "$INLAY" --version | grep -q zlib; then gzip -k padded/run3.txt; fi
run diff --json --all base new
clean=$(field "$figures")
ends "copies are pointed out" 0 'padded/run1.txt is the same run as padded/renamed' --json --all base padded
is "and change no figure" "$(field "$counts, $figures")" "3, 3, $clean"
is "JSON names them" "$(field '"padded/run2.windows" in new["copies"], base["copies"]')" "True, []"
ends "nor is a copy written over" 128 'is an input' -o padded/run2.windows base padded

mkdir thrice
for name in a b c; do cp new/run1.txt thrice/$name; done
ends "three copies are too few for a limit" 125 'has 1 run without the copies' --fail-above 5% base thrice

cp -r new stale && cp base/run2.txt stale/left-over
ends "a run on both sides" 0 'left-over is the same run as base/run2.txt.*in BASE' --json --all base stale
is "counts for BASE" "$(field "$counts, $figures")" "3, 3, $clean"
run diff --json base base/run1.txt
is "unless NEW has no other" "$(field "$counts")" "2, 1"
ends "the same runs on both sides are said to be" 0 'hold the same runs' --fail-above 1% new padded
ends "also from a pipe" 0 'hold the same runs' base/run1.txt <(cat base/run1.txt)

runs exact && runs alike
run diff --json -G lookup exact alike
is "runs whose times agree are no copies" "$(field "$counts, warnings")" "3, 3, []"

mkdir folded counts
for i in 1 2 3; do
	"$INLAY" fold -q base/run$i.txt >folded/$i
	"$INLAY" fold -q --weight=calls base/run$i.txt >counts/$i
done
cp -r folded resorted && sort -r folded/1 >resorted/4
run diff --json folded resorted
is "folded text is a copy in any order" "$(field "$counts")" "3, 3"
run diff --json --weight=calls --fail-above 1% counts counts
is "but counts of calls repeat by nature" "$status $(field "$counts")" "0 3, 3"

cp -r folded clipped && truncate -s -3 clipped/2
ends "folded text may be cut in its last count" 0 'clipped/2 may be cut inside' folded/2 clipped/2
mkdir other && for i in 1 2 3; do "$INLAY" fold -q new/run$i.txt >other/$i; done
ends "which no limit passes" 125 'end it with a newline' --fail-above 50% other clipped
echo >>clipped/2
run diff --fail-above 50% other clipped
is "until it has the newline" "$status" 0

runs slow lookup=4000
mkdir heads
for i in 1 2 3; do head -n $((200 + 7 * i)) slow/run$i.txt >heads/run$i.txt; done
ends "a series that is cut between lines passes no limit" 125 'heads/run..txt may be cut short' \
	--fail-above 15% base heads
cp heads/run2.txt slow/
ends "nor does one with such a run" 125 'slow/run2.txt may be cut short: it ends at' --fail-above 15% base slow
ends "without a limit it is a warning" 0 'may be cut short' base/run1.txt heads/run2.txt
runs less rounds=5
run diff --json base less
is "a run that does less is not cut" "$(field '[w for w in warnings if "cut" in w]')" "[]"

done_testing

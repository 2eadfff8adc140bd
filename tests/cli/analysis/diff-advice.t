#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Following the advice of inlay diff helps. That about the buffer of a recording needs a guest.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

# helps NAME 'STATUS VERDICT' ARGUMENT...
helps() {
	run diff --json "${@:3}"
	is "$1" "$status $(field verdict)" "$2"
}

runs base speeds=1,1.05,0.95
runs new speeds=1.01,1.06,0.96
ends "noise asks for more runs" 125 'record more runs' --fail-above 8% base new
runs more-base runs=15 speeds=1,1.05,0.95
runs more-new runs=15 speeds=1.01,1.06,0.96
helps "which decide the limit" "0 unchanged" --fail-above 8% more-base more-new
ends "where they would not, it asks for another limit" 125 'no number of runs' --fail-above 0% base new
helps "which these runs decide" "0 unchanged" \
	--fail-above "$(sed -n 's/.*decide a limit of //p' err)" base new

runs below wrappers=30 lookup=-20
runs above wrappers=30 lookup=3000
ends "no limit fails against a negative base" 125 'lookup of BASE is -2.*--overhead=keep' \
	--fail-above lookup=10% below above
helps "not even by force" "125 inconclusive" --force --fail-above lookup=10% below above
helps "the times as traced decide it" "1 regression" --overhead=keep --fail-above lookup=10% below above
helps "a negative total has no verdict" "0 inconclusive" -G lookup below above
helps "nor is it an improvement" "125 inconclusive" -G lookup --fail-above 10% above below
has "and is explained" err 'the total of NEW is -2.*--overhead=keep'
helps "as traced it is" "0 improvement" --overhead=keep -G lookup --fail-above 10% above below

runs lossy lost=12
ends "a text trace has no -m" 125 'lost events: trace it again with a larger buffer_size_kb' base lossy

runs one runs=1
ends "a limit asks for three runs" 125 'needs 3 a side' --fail-above 15% base one
runs three lookup=9000
helps "and takes them" "1 regression" --fail-above 15% base three

for side in new three; do
	sed -E 's/\|[^|]*\|/|/' $side/run1.txt >$side.bare
done
ends "a trace without durations" 128 '--weight=calls compares calls' new.bare three.bare
helps "has calls to compare" "0 unchanged" --weight=calls new.bare three.bare

runs clone helper=clone speeds=1,1.01,1.02
ends "a limit on a clone's name" 128 'without suffixes' --fail-above helper.isra.0=50% new clone
run diff --json --fail-above helper=90% new clone
is "applies without the suffix" "$(field 'limits[0]["outcome"]')" passed

ends "calls that one side inlines cannot be counted" 125 'a function that both trace' \
	--normalize helper clone three
helps "those of such a function can" "0 regression" --normalize sys_open clone three

runs napping sleep=50000
runs sleeping sleep=90000
helps "longer waits are no change on the CPU" "0 unchanged" napping sleeping
helps "but --sleep=only finds them" "0 regression" --sleep=only napping sleeping
is "and says where" "$(field 'functions[0]["path"][-2:]')" "[sys_open, schedule]"

done_testing

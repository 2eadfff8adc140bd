#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: slow-site.sh KERNEL_DIR OUT_DIR [RUNS [PERCENT]]
#
# How many runs does "inlay diff" need to find a small slowdown in real noise? Boots a kernel that
# has the slow_site and slow_loops parameters, without -icount, sets them to cost about PERCENT (5)
# of the file workload, and records RUNS (20) runs with and without, in turns. Prints the verdict for
# the first 3, 4, ... runs, and fails if one is "unchanged" or "improvement". Too slow and too noisy
# for CI. Needs "make all guest-programs".
set -eu -o pipefail

root=$(realpath "$(dirname "$0")/../..")
build=${BUILD:-$root/build}
kernel=${1:?name a kernel directory} out=${2:?name a directory for the recordings}
runs=${3:-20} percent=${4:-5}

"$root/scripts/vm-run" --cpus 1 --timeout $((60 + 30 * runs)) --out "$out" --program "$build/inlay" \
	--program "$build/tests/guest/file-workload" "$kernel" - <<EOF
set -e
runs=$runs percent=$percent
$(cat <<'GUEST'
parameters=/sys/module/kernel/parameters
probe_loops=100000

# The least of several tries is the one that the noise has spared.
fastest() {
	for _ in 1 2 3 4 5 6 7; do file-workload 100; done | sort -n | head -n 1
}

usual=$(fastest)
echo $probe_loops >$parameters/slow_loops
echo 1 >$parameters/slow_site
loops=$((probe_loops * usual * percent / 100 / ($(fastest) - usual)))
echo "slow_loops=$loops"
echo $loops >$parameters/slow_loops

mkdir side0 side1
for run in $(seq -w "$runs"); do
	for slow in 0 1; do
		echo $slow >$parameters/slow_site
		inlay record -q --no-inline -T 'vfs_*' -T generic_fillattr --repeat 1 -o /tmp/one \
			-- file-workload 500 >/dev/null
		mv /tmp/one/*.dat "side$slow/$run.dat"
	done
done
GUEST
)
EOF

subset=$(mktemp -d)
trap 'rm -rf "$subset"' EXIT
mkdir "$subset/side0" "$subset/side1"
count=0 wrong=0
for run in $(seq -w "$runs"); do
	cp "$out/side0/$run.dat" "$subset/side0"
	cp "$out/side1/$run.dat" "$subset/side1"
	[ $((++count)) -ge 3 ] || continue
	report=$("$build/inlay" diff -q --no-inline "$subset/side0" "$subset/side1")
	echo "$count runs: $(sed -n '1p; 2s/;.*//p' <<<"$report" | tr -d '\n');" \
		"first:$(sed -n '/^  Function/{n;p}' <<<"$report" | tr -s ' ')"
	[[ $report != unchanged* && $report != improvement* ]] || wrong=1
done
exit $wrong

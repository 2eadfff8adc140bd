#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: sampled-loop.sh KERNEL_DIR [LOOPS...]
#
# Are sampled times true, and what does sampling cost? Boots a kernel that has the slow_site and
# slow_loops parameters with -icount, where a turn of its loop takes 3 ns. For each length of the
# loop, prints its sampled time beside that known cost. Most of the default lengths make a round of
# the file workload divide the sampling period, which misleads a sampler whose period is fixed. Fails
# if one is off by more than 10%, or if sampling slows the workload by more than 5%. Needs
# "make all guest-programs".
set -eu -o pipefail

root=$(realpath "$(dirname "$0")/../..")
build=${BUILD:-$root/build}
kernel=${1:?name a kernel directory}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

"$root/scripts/vm-run" --icount --timeout 900 --out "$out" --program "$build/inlay" \
	--program "$build/tests/guest/file-workload" "$kernel" - <<EOF
set -e
lengths='${*:2}'
$(cat <<'GUEST'
parameters=/sys/module/kernel/parameters
period=333333
# Enough for 1,000 samples in the loop.
loop_ns=$((1000 * period))

file-workload 3000 >/dev/null
plain=$(file-workload 5000)
echo "$plain $(inlay record -q --sample --no-inline -o /tmp/cost.dat -- file-workload 5000)" >cost

round=$((plain / 5000))
[ -n "$lengths" ] || lengths="3000 $(for n in 6 3 2 1; do echo $(((period / n - round) / 3)); done)"
echo 1 >$parameters/slow_site
for loops in $lengths; do
	echo "$loops" >$parameters/slow_loops
	rounds=$((loop_ns / 3 / loops))
	inlay record -q --sample --no-inline -o "$loops.dat" -- file-workload $rounds >/dev/null
	echo "$loops $rounds" >>runs
done
GUEST
)
EOF

status=0
while read -r loops rounds; do
	"$build/inlay" fold -q --no-inline "$out/$loops.dat" | awk -v loops="$loops" -v rounds="$rounds" '
		/;generic_fillattr [0-9]+$/ { sampled += $NF / rounds }
		END {
			share = 100 * sampled / (3 * loops)
			printf "%6d turns: %6d ns, sampled %6d ns, %.1f%%\n", loops, 3 * loops, sampled, share
			exit share < 90 || share > 110
		}' || status=1
done <"$out/runs"
awk '{ printf "sampling slows the workload by %.1f%%\n", 100 * ($2 / $1 - 1); exit $2 > 1.05 * $1 }' \
	"$out/cost" || status=1
exit $status

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The accuracy of inference and of tail calls on real traces.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
need_samples
built_with capstone || skip_all "built without capstone"

score=$BUILD/tests/accuracy/score
A=$SAMPLES/kernels/A B=$SAMPLES/kernels/B

# scores NAME LEAST_EXACT TRACE VMLINUX [MODULES]: in percent of the direct calls.
scores() {
	"$score" "${@:3}" >table 2>err
	ok "$1: at least $2% of the direct calls are exact" \
		test "$(awk '$1 == "direct" { print int($6) }' table)" -ge "$2"
	is "$1: no frame is wrong" "$(awk '$1 == "all" { print $10 }' table)" 0
}

scores mix 97 "$SAMPLES/traces/mix.txt" "$A/vmlinux"
scores modules 98 "$SAMPLES/traces/ext2-module.txt" "$A/vmlinux" "$A"
scores "lost events" 97 "$SAMPLES/traces/lost-events.txt" "$A/vmlinux"
scores "kernel B" 99 "$SAMPLES/hunt/B/run1.txt" "$B/vmlinux"

grep -v ' _raw_spin_[a-z_]*();' "$SAMPLES/traces/mix.txt" >filtered.txt
scores "without the spin locks" 90 filtered.txt "$A/vmlinux"
has "which is noted" err 'it was filtered'

refuses "another build is refused" 'of another build.*cannot make' \
	report -k "$B/vmlinux" "$SAMPLES/traces/mix-no-retaddr.txt"
is "before any output" "$(cat out)" ''

if [ "$(command -v llvm-objdump llvm-symbolizer llvm-nm python3 | wc -l)" = 4 ]; then
	"$score" --list "$SAMPLES/traces/mix.txt" "$A/vmlinux" |
		"$ROOT/tests/accuracy/check-frames" "$A/vmlinux" >out
	has "every site has the chain that LLVM gives" out '^sites: .* 0 wrong'
	has "99% of the tail calls are located, and none wrongly" out \
		'^tail calls: .* 0 wrong, [0-9]+ located \((99|100)\.'
else
	skip "frames against LLVM's" "needs llvm and python3"
fi

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# True times and inlay diff, on two real kernels that inline differently.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
need_samples
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

A=(-k "$SAMPLES/kernels/A/vmlinux") B=(-k "$SAMPLES/kernels/B/vmlinux") hunt=$SAMPLES/hunt

median=$(for trace in "$hunt"/A/*; do
	"$INLAY" fold -q --no-inline --overhead=subtract --irqs=drop --sleep=drop "$trace" |
		awk '{ sum += $NF } END { print sum }'
done | sort -n | sed -n 2p)
# The samples of scripts/make-samples bring their own figure.
untraced=$(cat "$hunt/A.untraced_ns" 2>/dev/null || echo 730000)
ok "the true time, $median ns, is within 10% of the untraced $untraced ns" \
	test $((median * 10)) -gt $((untraced * 9)) -a $((median * 10)) -lt $((untraced * 11))

run diff --json --all --fail-above 15% "${A[@]}" "${B[@]}" "$hunt/A" "$hunt/B-slow"
is "the slow function is first, by far" \
	"$status $(field 'functions[0]["name"], functions[0]["self_delta_ns"] > 3 * functions[1]["self_delta_ns"]')" \
	"1 generic_fillattr, True"
mv out forward
run diff --json --all "${B[@]}" "${A[@]}" "$hunt/B-slow" "$hunt/A"
negates "swapping the sides negates every figure" forward out

agrees "the picture has the same figures, and marks all changes in inlining" \
	"${A[@]}" "${B[@]}" "$hunt/A" "$hunt/B-slow"

run diff --json --fail-above 15% "${A[@]}" "${B[@]}" "$hunt/A" "$hunt/B"
is "other inlining alone changes nothing" "$status $(field 'verdict, functions')" "0 unchanged, []"
is "it is listed as that" \
	"$(field 'sorted((f["name"], f["base"], f["new"]) for f in inlining if f["name"] in ("do_open", "new_sync_read"))')" \
	"[(do_open, inlined, outlined), (new_sync_read, inlined, outlined)]"
is "with the flag that did it" "$(field '"-fno-inline-functions-called-once" in differences[0]["new"]')" True

"$INLAY" report -q "${A[@]}" "$hunt/A/run1.txt" >annotated.txt
run diff --json "${A[@]}" annotated.txt "$hunt/A/run2.txt"
is "a vmlinux gives inlined frames to the side that lacks them" "$status $(field inlining)" "0 []"

run diff --json -G do_open "${A[@]}" "${B[@]}" "$hunt/A" "$hunt/B"
is "nor does it in the function of -G" "$(field '[f for f in functions if f["calls_delta"]]')" "[]"

run diff --json "${A[@]}" "$hunt/A" "$hunt/A"
is "a kernel is unchanged against itself" "$(field 'verdict, functions, inlining')" "unchanged, [], []"

run diff --json "${B[@]}" "$hunt/B" "$hunt/B-slow"
is "the same code is known as the same" "$(field 'functions[0]["name"], functions[0]["code"]')" \
	"generic_fillattr, same"

done_testing

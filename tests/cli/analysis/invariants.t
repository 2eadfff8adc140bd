#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A filter changes what is shown, never what is concluded, and all views have the same figures.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

holds() {
	INLAY=$INLAY python3 "$ROOT/tests/support/invariants.py" "$@"
}

for seed in ${SEEDS:-1}; do
	ok "seed $seed: no filter moves an error's origin" holds origins "$seed"
	for times in --overhead={keep,subtract}\ --irqs={keep,separate,drop}\ --sleep={keep,drop,only}; do
		read -ra options <<<"$times"
		name="seed $seed, $times"
		ok "$name: no filter changes a row that stays" holds rows "$seed" "${options[@]}"
		ok "$name: profile agrees with itself and latency" holds views "$seed" "${options[@]}"
		totals_agree "$name" "${options[@]}" trace.txt
		same "$name: perfetto has each stack's time" slices folded
	done
done

# Calls of cheap take 300 ns more and less than their cost in turn, and slow has one long call.
awk 'function leaf(name, ns) { printf " 0)   %.3f us    |    %s();\n", ns / 1000, name }
     function caller(name, callee, ns) {
	print " 0)               |  " name "() {"
	leaf(callee, ns)
	printf " 0)   %.3f us    |  }\n", (ns + 1600) / 1000
     }
     BEGIN { for (i = 0; i < 4000; i++) caller("caller" i % 40, "leaf" i % 40, 700)
	     for (i = 0; i < 200; i++) caller("top", "cheap", i % 2 ? 1000 : 400)
	     for (i = 0; i < 200; i++) caller("top", "slow", i < 199 ? 200 : 50700) }' >noise.txt
run profile --overhead=subtract --json noise.txt
has "noise around the tracer's cost adds no time" out '"name": "cheap", .*"total_ns": 0,'
has "a slow call pays at most its cost again for the short ones" out '"name": "slow", .*"max_ns": 49300[,}]'
has "what they still owe is stated" err '98.8 us more could not be subtracted'

done_testing

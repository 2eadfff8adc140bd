#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where subtraction leaves less than its own error, every view says so before its results.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# trace SEED JITTER WORK: a call costs 1 us and up to JITTER more. Only one function does any WORK.
trace() {
	awk -v seed="$1" -v jitter="$2" -v work="$3" '
		function cost() {
			seed = seed * 16807 % 2147483647
			return 0.5 + jitter * seed / 2147483647 / 2
		}
		BEGIN {
			for (i = 0; i < 2000; i++) {
				leaf = cost() + work * (i % 20 == 0)
				printf " 0)               |  caller%d() {\n", i % 20
				printf " 0)   %.3f us    |    leaf%d();\n", leaf, i % 20
				printf " 0)   %.3f us    |  }\n", leaf + cost() + cost()
			}
		}'
}

trace 1 0 2 >exact.txt
trace 1 2 0.2 >noisy.txt
for view in fold profile tree; do
	"$INLAY" $view -q --no-inline --overhead=subtract noisy.txt >both 2>&1
	head -n 1 both >first
	has "$view warns first" first 'cannot be trusted: the error of the subtraction, .* exceeds the'
	has "and names sampling" both 'for true times.*--sample'
done
run flame --no-inline --overhead=subtract -o noisy.svg noisy.txt
has "a picture carries the warning" noisy.svg 'cannot be trusted'

run profile -q --no-inline --overhead=subtract exact.txt
is "exact times need none" "$status $(cat err)" "0 "
run profile --no-inline noisy.txt
has "times as traced name sampling too" err "the tracer's own.*--sample"

mkdir base new
for run in 1 2 3; do
	trace $run 2 0.2 >base/$run.txt
	trace 1$run 2 0.2 >new/$run.txt
done
run diff -q --no-inline base new
head -n 1 err >first
has "diff warns first" first 'traced times cannot be trusted.*--sample --repeat'

done_testing

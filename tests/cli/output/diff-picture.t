#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The picture of a diff says what its table and its JSON say.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"

printf 'p;leaf%d 1\n' {1..20} >few
printf 'p;leaf%d 3\n' {1..20} >many
agrees "many small changes make a regression" few many
is "which no function shows alone" "$(field 'verdict, {f["change"] for f in functions}')" "regression, {unchanged}"
has "so their caller is not within the noise" d.svg '^total: 20 samples → 60 samples \(\+40 samples, \+200.0%\)<'
has "and is red" d.svg '200.0%\)</title><rect [^>]*fill="#ee665e"'
agrees "or an improvement" many few

runs base speeds=1,1.01,0.99
runs slow speeds=1,1.01,0.99 lookup=3000 helper=call
runs noisy speeds=0.7,1.02,1.3 lookup=2500
runs traded lookup=1500 speeds=0.9,0.95,1
agrees "a regression, with other inlining" base slow
agrees "an inconclusive one" base noisy
agrees "one that only a function's limit makes" --fail-above lookup=10% base traded
is "though the total is as it was" "$status $(field 'abs(total_delta_ns) < total_noise_ns')" "1 True"
agrees "calls" --weight=calls base slow

# The medians of these stacks are far from adding up to those of their functions.
for seed in 1 2 3 4; do
	mkdir a$seed b$seed
	RANDOM=$seed
	for run in {a,b}$seed/{1..3} b$seed/4; do
		for stack in {x,y,z}\;{f,g,'f;g','f;g;f'}; do
			echo "$stack $((RANDOM % 3 ? RANDOM % 900 : 0))"
		done >"$run"
	done
	agrees "random stacks, seed $seed" a$seed b$seed
	is "and the folded output adds up to the same" \
		"$("$INLAY" diff -q --folded a$seed b$seed 2>err | awk '{ a += $2; b += $3 } END { print a ", " b }')" \
		"$(field 'base["total_ns"], new["total_ns"]')"
done

done_testing

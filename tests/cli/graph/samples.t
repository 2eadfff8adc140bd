#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The call graph of real traces.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/promises.sh
. "$ROOT/tests/support/promises.sh"
need_samples

kernel=(-k "$SAMPLES/kernels/A/vmlinux" --modules "$SAMPLES/kernels/A")
for name in vfs-read mix mix-default-columns mix-no-retaddr every-option ext2-module comments \
	lost-events thresh; do
	trace=$SAMPLES/traces/$name.txt
	ok "$name: the report only adds lines, which nest" only_adds_lines "$trace" "${kernel[@]}"
	ok "$name: added frames carry no weight" only_adds_frames "$trace" "${kernel[@]}"
	ok "$name: the report reads back" reads_back "$trace" "${kernel[@]}"
done
for name in comments lost-events; do
	REPORT=--per-task ok "$name: so it does task by task" \
		reads_back "$SAMPLES/traces/$name.txt" "${kernel[@]}"
done
ok "the size of the reads makes no difference" \
	ignores_read_sizes "$SAMPLES/traces/ext2-module.txt" "${kernel[@]}"

refuses "another build's vmlinux is refused" 'another build|does not match' \
	report -k "$SAMPLES/kernels/B/vmlinux" "$SAMPLES/traces/mix.txt"
ok "before a line is printed" test ! -s out

run report "${kernel[@]}" --graph-opts retval "$SAMPLES/traces/every-option.txt"
lacks "a void function has no return value" out ' _raw_spin_unlock\(.*ret='
has "a return value is cut to the width of its type" out ' idle_cpu\(.* ret=[01] '

run report "${kernel[@]}" --error "$SAMPLES/traces/every-option.txt"
has "leftovers in registers do not pass for errors" err 'no top-level call failed'

done_testing

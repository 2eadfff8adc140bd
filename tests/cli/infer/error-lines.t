#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# report --error --json on random toy kernels, against the lines that their errors really come from.
#
#   ERROR_SEEDS   one toy kernel for each
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

need_fixture
built_with capstone || skip_all "built without capstone"
helper=$ROOT/tests/support/error_lines.py

# judge NAME TRACE: the true line must be a candidate in 9 failures of 10, and the first in 6.
judge() {
	local count among first single wrong

	run report --error --json -k vmlinux "$2"
	read -r count among first single wrong < <(python3 "$helper" score out 2>misses)
	echo "# $1: $count failures, $among among the candidates, $first first, $single single"
	if [ "$wrong" = 0 ] && ((count > 50 && among * 10 >= count * 9 && first * 10 >= count * 6)); then
		pass "$1"
	else
		fail "$1" "$wrong single candidates are wrong" "$(cat err misses)"
	fi
}

# try NAME COMPILER [FLAG...]
try() {
	PROGRAM=$PWD/failing.c "$ROOT/tests/fixture/build.sh" . "${@:2}" -w 2>build.log
	python3 "$helper" events trace-retval.txt >all.txt
	python3 "$helper" events trace-no-retaddr.txt >calls.txt
	judge "$1, with return values" trace-retval.txt
	judge "$1, with the arguments of system calls too" all.txt
	judge "$1, with only the calls and the events of system calls" calls.txt
}

for seed in ${ERROR_SEEDS:-1}; do
	python3 "$ROOT/tests/fixture/failing.py" "$seed" 16 >failing.c
	gcc -w -DORACLE -o oracle failing.c && ./oracle >truth
	try "seed $seed, gcc" gcc
	has "without return values, what is inferred is marked" out '"inferred": true'
	run report --error --brief -k vmlinux -G find calls.txt
	has "and only system calls can be asked about" err 'must not name one inside a system call'
	if have qemu-aarch64 && can_compile aarch64-linux-gnu-gcc; then
		EMULATOR=qemu-aarch64 try "seed $seed, arm64" aarch64-linux-gnu-gcc
	else
		skip "arm64" "needs aarch64-linux-gnu-gcc and qemu-aarch64"
	fi
done
done_testing

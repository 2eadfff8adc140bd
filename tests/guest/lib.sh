# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Sourced by each guest test. A test runs a script in a guest, which leaves its results in files,
# and then judges those with the functions of tests/support/lib.sh.
#
#   KERNEL   the kernel directory, from TEST_KERNEL; the guest has it at /kernel
#
# To hook every function takes an emulated kernel seconds. Use -T where a few will do.

KERNEL=$(realpath -m "${TEST_KERNEL:-/nonexistent}")
# shellcheck source=tests/support/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/lib.sh"
[ -f "$KERNEL/bzImage" ] || skip_all "TEST_KERNEL names no kernel"

# guest [VM-RUN OPTION...] <SCRIPT: runs it with the functions of inside.sh. Its files land here.
guest() {
	local program programs=(--program "$INLAY")
	for program in "$BUILD"/tests/guest/*-workload; do
		programs+=(--program "$program")
	done
	cat "$ROOT/tests/guest/inside.sh" - >script
	"$ROOT/scripts/vm-run" "${programs[@]}" --out . --timeout "${GUEST_TIMEOUT:-400}" "$@" \
		"$KERNEL" script >log 2>&1
	status=$?
	if [ "$status" != 0 ]; then
		fail "the guest ran" "status $status" "$(tail -n 30 log)"
		done_testing
		exit
	fi
}

kernel_has() {
	grep -qsx "CONFIG_$1=y" "$KERNEL/config"
}

# exited NAME STEP STATUS
exited() {
	if [ "$(cat "$2.status")" = "$3" ]; then pass "$1"; else fail "$1" "$(cat "$2.status" "$2.err")"; fi
}

# refused NAME STEP REGEX: the step exited with 2, and its message matches.
refused() {
	if [ "$(cat "$2.status")" = 2 ]; then has "$1" "$2.err" "$3"; else exited "$1" "$2" 2; fi
}

# calls FILE REGEX: sums the folded stacks whose last frame matches.
calls() {
	awk -v pattern="(^|;)($2) [0-9]+\$" '$0 ~ pattern { sum += $NF } END { print sum + 0 }' "$1"
}

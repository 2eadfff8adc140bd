# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Sourced by each command-line test, which then runs in an empty directory of its own.
#
#   ROOT     the source tree          BUILD    the build directory
#   INLAY    the program under test   SAMPLES  real kernels and traces, if any (see need_samples)

set -u -o pipefail
export LC_ALL=C
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=${BUILD:-$ROOT/build}
INLAY=${INLAY:-$BUILD/inlay}
SAMPLES=${SAMPLES:-}
unset NO_COLOR PAGER INLAY_PAGER DEBUGINFOD_URLS

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
nr_run=0 nr_failed=0

pass() {
	echo "ok $((++nr_run)) - $1"
}

# fail NAME [DETAIL...]
fail() {
	echo "not ok $((++nr_run)) - $1"
	nr_failed=$((nr_failed + 1))
	printf '%s\n' "$@" | head -n 40 | sed 's/^/# /' >&2
}

# skip NAME REASON
skip() {
	echo "ok $((++nr_run)) - $1 # SKIP $2"
}

# run ARGUMENT...: runs inlay; leaves the files "out" and "err", and $status.
run() {
	"$INLAY" "$@" >out 2>err
	status=$?
}

# ok NAME COMMAND...: the command succeeds.
ok() {
	if "${@:2}"; then pass "$1"; else fail "$1" "failed: ${*:2}"; fi
}

# is NAME GOT WANT
is() {
	if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" " got: $2" "want: $3"; fi
}

# same NAME GOT_FILE WANT_FILE: equal, and not empty.
same() {
	if [ -s "$2" ] && cmp -s "$2" "$3"; then pass "$1"; else fail "$1" "$(diff "$3" "$2" 2>&1)"; fi
}

# prints NAME ARGUMENT... <EXPECTED: inlay succeeds, with exactly this output.
prints() {
	cat >want
	run "${@:2}" </dev/null
	if [ "$status" = 0 ]; then same "$1" out want; else fail "$1" "status $status" "$(cat err)"; fi
}

# has NAME FILE REGEX
has() {
	if grep -Eaq -- "$3" "$2"; then pass "$1"; else fail "$1" "no match for: $3" "$(head "$2")"; fi
}

# lacks NAME FILE REGEX: the file has content, but no match.
lacks() {
	if [ -s "$2" ] && ! grep -Eaq -- "$3" "$2"; then
		pass "$1"
	else
		fail "$1" "empty, or matches: $3" "$(grep -Ea -- "$3" "$2")"
	fi
}

# refuses NAME REGEX ARGUMENT...: inlay exits with 2, and its message matches.
refuses() {
	run "${@:3}"
	if [ "$status" = 2 ]; then has "$1" err "$2"; else fail "$1" "status $status" "$(cat err)"; fi
}

skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# A test may skip for what the machine or the build lacks, and asks with the functions below. It
# never decides that by the result of what it tests, for a fault would then pass as a skip.

# have PROGRAM...: all of them are installed.
have() {
	local program
	for program; do
		command -v "$program" >/dev/null || return 1
	done
}

# built_with LIBRARY: as "inlay --version" names it.
built_with() {
	[[ " $("$INLAY" --version) " == *" $1 "* ]]
}

# can_unpack gzip|xz|zstd
can_unpack() {
	local -A libraries=([gzip]=zlib [xz]=liblzma [zstd]=libzstd)
	built_with "${libraries[$1]}"
}

# can_compile COMPILER [FLAG...]: it is installed, with a linker for its target.
can_compile() {
	echo 'void _start(void) {}' | "$@" -nostdlib -static -x c -o can-compile - 2>/dev/null
}

# The toy kernel of tests/fixture runs on these machines only.
has_fixture() {
	[[ $(uname -m) =~ ^(x86_64|aarch64)$ ]]
}

need_fixture() {
	has_fixture || skip_all "the fixture does not run on this machine"
}

# Skips the whole file unless SAMPLES names a directory with kernels/, traces/ and hunt/.
need_samples() {
	[ -d "$SAMPLES/traces" ] || skip_all "SAMPLES is not set"
}

done_testing() {
	echo "1..$nr_run"
	[ "$nr_failed" = 0 ]
}

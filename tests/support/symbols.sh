# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Sourced by the tests of symbols/, which put their questions to ask.c.

# shellcheck source=tests/support/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/lib.sh"

ASK=$BUILD/tests/cli/symbols/ask
FIXTURE=$BUILD/fixture
need_fixture
# Nothing is found outside the test's own directory.
export INLAY_SYSROOT=$PWD/root

# ask QUESTIONS OPTION...: prints the answers, and leaves the messages in "err".
ask() {
	printf '%s\n' "$1" | "$ASK" "${@:2}" 2>err
}

# site CALLER CALLEE [N [TRACE]]: the Nth place where the trace has CALLER call CALLEE.
site() {
	sed -En "s/.* $2( \[demo\])?\(\).*<-($1\+[^ ]*)( \[(demo)\])? .*/\2:\4/p" \
		"${4:-$FIXTURE/trace.txt}" | sed 's/:$//' | awk '!seen[$0]++' | sed -n "${3:-1}p"
}

# address NAME [N]: where the Nth symbol of that name was at run time.
address() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' "$FIXTURE/kallsyms" | sed -n "${2:-1}p"
}

# raw SITE [N]: the site as an address at run time.
raw() {
	local offset=${1#*+}
	printf '@%#x' $(($(address "${1%+*}" "${2:-1}") + ${offset%/*}))
}

build_id() {
	readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# line FILE TEXT: "FILE:LINE" for the first line of the toy kernel's FILE with that text.
line() {
	echo "$1:$(grep -nF -m1 -- "$2" "$ROOT/tests/fixture/linux/$1" | cut -d: -f1)"
}

# every_question TRACE: asks of each site, with and without its callee, and of each function.
every_question() {
	sed -En 's/ \[demo\]/:demo/g; s/.*\| +([^ (]+)\(\).*<-([^ ]+) .*/site \2\nsite \2 \1\nfunc \1<\2\
func \1\nsignature \1<\2\ndetails \1<\2/p' "$1"
}

# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154
# Sourced by the tests of inlay browse. Each check waits until the screen is as it should be.

# shellcheck source=tests/support/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
# shellcheck source=tests/support/graph.sh
. "$ROOT/tests/support/graph.sh"
# shellcheck source=tests/support/terminal.sh
. "$ROOT/tests/support/terminal.sh"
built_with ncursesw || skip_all "built without ncurses"
have tmux pkill || skip_all "tmux or procps is not installed"
trap 'close_terminal; rm -rf "$scratch"' EXIT
unset VISUAL EDITOR TMUX
export INLAY_SYSROOT=$PWD/root

FIXTURE=$BUILD/fixture
TOY=(-k "$FIXTURE/vmlinux" --modules "$FIXTURE/demo.ko" --source "$ROOT/tests/fixture/linux")

# waits NAME REGEX COMMAND...
waits() {
	if eventually matches "${@:2}"; then pass "$1"; else fail "$1" "no match for: $2" "$(screen)"; fi
}

# shows NAME REGEX: some line of the screen matches.
shows() {
	waits "$1" "$2" screen
}

# goes NAME 'KEY...' REGEX: after these keys, the line of the cursor matches.
goes() {
	local keys
	read -ra keys <<<"$2"
	press "${keys[@]}"
	waits "$1" "$3" cursor_line
}

# The lines between the titles and the source pane, or else the last line.
outline() {
	screen | sed '1,2d; $d' | sed -E '/^$|^ Source$|^ [a-z][^ ]*:[0-9]+( |$)/,$d'
}

# The same without the figures of the tree or the profile, on one line.
shape() {
	outline | cut -c38- | paste -sd';'
}

prints_exactly() {
	[ "$("${@:2}")" = "$1" ]
}

# becomes NAME 'KEY...' WANT [COMMAND]: after these keys the command, by default shape, prints WANT.
becomes() {
	local keys
	read -ra keys <<<"$2"
	[ -z "$2" ] || press "${keys[@]}"
	eventually prints_exactly "$3" "${4:-shape}"
	is "$1" "$("${4:-shape}")" "$3"
}

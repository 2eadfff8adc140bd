# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What holds for any unfiltered trace. Each function takes the trace, then inlay's options.

# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

equal_and_filled() {
	[ -s "$1" ] && cmp "$1" "$2"
}

only_adds_lines() {
	"$INLAY" report -q --graph-opts retaddr "$@" 2>/dev/null |
		"$ROOT/tests/support/unannotate.py" >stripped && equal_and_filled stripped "$1"
}

only_adds_frames() {
	local weight
	for weight in time calls; do
		"$INLAY" fold -q --weight=$weight "$@" 2>/dev/null | without_added_frames >physical &&
			"$INLAY" fold -q --weight=$weight --no-inline "$1" 2>/dev/null | sort >plain &&
			equal_and_filled physical plain || return
	done
}

# The report may be asked for with the options in $REPORT.
reads_back() {
	local weight
	# shellcheck disable=SC2086
	"$INLAY" report -q ${REPORT:-} "$@" >annotated 2>/dev/null || return
	for weight in time calls; do
		"$INLAY" fold -q --root=none --weight=$weight "$@" >direct 2>/dev/null &&
			"$INLAY" fold -q --root=none --weight=$weight annotated >again 2>/dev/null &&
			equal_and_filled again direct || return
	done
}

ignores_read_sizes() {
	local size
	# shellcheck disable=SC2002
	cat "$1" | "$INLAY" report -q - "${@:2}" >whole 2>/dev/null || return
	for size in 61 4099; do
		dd if="$1" bs=$size status=none | "$INLAY" report -q - "${@:2}" >pieces 2>/dev/null &&
			equal_and_filled pieces whole || return
	done
}

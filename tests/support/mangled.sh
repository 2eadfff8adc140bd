# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Checks for a trace that went through people. Sourced after tests/support/lib.sh.

# survives_people TRACE [OPTION...]: each lossless change leaves the folded stacks as they are.
survives_people() {
	local file
	"$INLAY" fold "${@:2}" "$1" >clean.folded 2>/dev/null
	python3 "$ROOT/tests/support/mangle.py" "$1" mangled
	! command -v zstd >/dev/null || zstd -q -o mangled/zstd "$1"
	for file in mangled/*; do
		if [[ $file =~ /(gzip|xz|zstd) ]] && ! can_unpack "${BASH_REMATCH[1]}"; then
			skip "${file#*/}" "built without its library"
		else
			run fold "${@:2}" "$file"
			same "${file#*/}" out clean.folded
		fi
	done
}

# invented_stacks FOLDED CLEAN: prints the stacks that are not the end of one in CLEAN.
invented_stacks() {
	awk 'NR == FNR { do known[$1]; while (sub(/^[^;]*;/, "", $1)); next } !($1 in known)' "$2" "$1"
}

# survives_cuts TRACE STEP: a cut, or "...", at every STEP-th line is a warning, and no false parent.
survives_cuts() {
	local options=(fold --no-inline --weight=calls --root=none) line way
	local -A silent=() invented=()
	grep -v '^#' "$1" >whole
	"$INLAY" "${options[@]}" whole >whole.folded 2>/dev/null
	for ((line = 2; line < $(wc -l <whole) - 8; line += $2)); do
		sed "$line,+$((line % 7))c..." whole >ellipsis
		sed -E "${line}s/(\|  +).*/\1.../" whole >ellipsis-in-columns
		sed -E "${line}s/(.{$((20 + line % 25))}).*/\1/" whole >cut-inside
		tail -n "+$line" whole | tail -c "+$((16 + line % 40))" >cut-first
		{ head -n "$line" whole | head -c -3; } >cut-last
		for way in ellipsis ellipsis-in-columns cut-inside cut-first cut-last; do
			run "${options[@]}" "$way"
			[ "$status" = 0 ] && grep -q "warning: $way" err || silent[$way]+=" $line"
			invented[$way]+=$(invented_stacks out whole.folded)
		done
	done
	for way in "${!invented[@]}"; do
		is "$way is a warning at every line" "${silent[$way]:-}" ""
		is "$way gives no false parent" "${invented[$way]}" ""
	done
}

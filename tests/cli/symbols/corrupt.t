#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Damaged debug info is an error, never a crash. ROUNDS sets how much is tried.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

every_question "$FIXTURE/trace.txt" | awk '!seen[$0]++' >questions
printf 'inlined %s\n' spin_lock '*' >>questions
"$ASK" -k "$FIXTURE/vmlinux" --export stored <questions >/dev/null
cp "$FIXTURE/vmlinux" vmlinux

# survives NAME FILE OPTION...
survives() {
	ok "$1" "$ROOT/tests/cli/symbols/corrupt.py" "${ROUNDS:-60}" "$2" questions \
		"$ASK" --sources --force --export again "${@:3}"
}

survives "a damaged vmlinux" vmlinux -k damaged
survives "a damaged module" "$FIXTURE/demo.ko" -k vmlinux --modules damaged
survives "damaged stored symbols" stored --stored damaged

done_testing

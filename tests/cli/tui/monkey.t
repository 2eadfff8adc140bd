#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay browse lives through random keys. The seed is fixed.
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"
need_fixture

keys=(j j j j k k Space b d u g G '[' ']' Enter Enter Right Right Left e c E C H z z Escape n N s
	1 2 3 Tab x X X i i m o a J K A '/lock Enter' '/read Enter' '/o Enter')
RANDOM=1

# survives NAME COLUMNSxLINES ARGUMENT...
survives() {
	local pressed=() i
	browse "${@:2}"
	for ((i = 0; i < 1000; i++)); do
		# shellcheck disable=SC2206
		pressed+=(${keys[RANDOM % ${#keys[@]}]})
	done
	press "${pressed[@]}" q
	shows "$1" '^status 0'
}

"$ROOT/tests/support/print_stacks.py" perf "$FIXTURE" >perf.txt
"$BUILD/tests/cli/tui/make-spikes" >spikes.part
"$BUILD/tests/recordings/make-recording" many.part calls=20000 cpus=2 2>/dev/null
survives 'a trace with its source' 80x24 "${TOY[@]}" --root=task "$FIXTURE/trace.txt"
survives 'samples' 60x16 "${TOY[@]}" perf.txt
survives 'a diff' 80x24 "${TOY[@]}" "$FIXTURE/trace.txt" "$FIXTURE/trace-retval.txt"
survives 'spikes' 80x24 spikes.part
survives 'pages of calls, of which some are left out' 40x5 --max-frames 30000 many.part
done_testing

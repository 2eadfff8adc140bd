#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The commands in the first part of the tutorial work, and print what it shows.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

can_unpack xz || skip_all "inlay is built without xz"
ln -s "$ROOT/tests" tests
PATH=$BUILD:$PATH

# Leaves each command in N.command, and the lines under it in N.shown.
awk '/^\t\$ / { n++; inside = 1; printf "" >(n ".shown"); print substr($0, 4) >(n ".command"); next }
	!/^\t/ { inside = 0 }
	inside && $0 != "\t..." { print substr($0, 2) >(n ".shown") }' "$ROOT/Documentation/tutorial.rst"

for ((n = 1; n <= $(find . -name '*.command' | wc -l); n++)); do
	command=$(cat $n.command)
	[[ $command != 'inlay browse'* ]] || continue
	if eval "$command" >out 2>err && [[ $(cat out) == *"$(cat $n.shown)"* ]]; then
		pass "$command"
	else
		fail "$command" "$(head -n 30 out err)"
	fi
done

done_testing

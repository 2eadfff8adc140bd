#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Without privileges, live commands are refused with the remedy. They never run here with any.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

as_user=()
if [ "$(id -u)" = 0 ]; then
	as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	"${as_user[@]}" true 2>/dev/null || skip_all "cannot give up root"
	chmod 777 .
fi
for tracefs in /sys/kernel/tracing /sys/kernel/debug/tracing; do
	"${as_user[@]}" test -w $tracefs/tracing_on && skip_all "this user may write to tracefs"
done
cp "$INLAY" inlay
printf '#!/bin/sh\nexec %s ./inlay "$@"\n' "${as_user[*]}" >as-user
chmod 755 inlay as-user
INLAY=./as-user
remedy='sudo|CONFIG_FTRACE|lockdown'

refuses "trace is refused" "$remedy" -- touch ran
refuses "a view is refused, before -k is read" "$remedy" fold -k missing -- touch ran
refuses "record is refused" "$remedy" record -- touch ran
refuses "reset is refused" "$remedy" reset
is "nothing ran, and no file is left" "$(ls)" "$(printf '%s\n' as-user err inlay out)"
run check
is "check fails" "$status" 2
has "and says why" out '^privileges +MISSING'
has "it still looks for debug info" out '^debug info'
done_testing

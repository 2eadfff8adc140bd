#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Whichever system call of a recording fails, or is its last, tracefs ends as it began: at once, or
# after a reset if the run has asked for one.
#
#   FAULT_SEED    chooses which few calls are tried
#   FAULT_CALLS   "FIRST STEP [LAST]", the calls to try; "make vmcheck-faults" tries all
#   FAULT_MODES   "fail", "kill", or both
#   FAULT_LIMITS  the limits on open files to try
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

stride=130
cat - >body <<END
calls='${FAULT_CALLS:-$((${FAULT_SEED:-59} % stride + 1)) $stride}'
modes='${FAULT_MODES:-fail kill}' limits='${FAULT_LIMITS-9 12 13 14 15}'
END
cat - >>body <<'END'
record='inlay record -o /tmp/out.dat --no-inline -m 64K -T vfs_read -G vfs_read'
record="$record --graph-opts depth=9,noirqs -- head -qc 1 /proc/version"

# judge NAME STATUS CAUSE: adds a line to "runs", and one to the file of each thing that is wrong.
judge() {
	echo "$1: status $2" >>runs
	[ $2 = 0 ] || [ $2 = 2 ] || [ $2 = 137 ] || echo "$1: status $2" >>crashes
	if [ $2 = 2 ] && ! grep -q -e "$3" -e 'out of memory' /tmp/err; then
		echo "$1: $(grep -v 'call sites come' /tmp/err)" >>causes
	fi
	if [ $2 = 0 ] && ! inlay fold --no-inline --weight=calls /tmp/out.dat 2>&1 | grep -qx 'head;vfs_read 1'; then
		echo "$1: $(cat /tmp/err)" >>wrong
	fi
	if [ $2 = 137 ] || grep -q 'inlay reset' /tmp/err; then
		inlay reset 2>/tmp/err || echo "$1: $(cat /tmp/err)" >>left
	fi
	settings >/tmp/after
	diff /tmp/before /tmp/after >/tmp/diff || echo "$1: $(cat /tmp/diff)" >>left
	mv /tmp/after /tmp/before
	rm -f /tmp/out.dat*
}

touch runs crashes causes left wrong
echo do_exit >$TRACING/set_graph_function
echo 3 >$TRACING/max_graph_depth
step whole fail-call fail 0 count $record
settings >/tmp/before

for limit in $limits; do
	announce "ulimit -n $limit"
	sh -c "ulimit -n $limit; exec $record" >/dev/null 2>/tmp/err
	judge "ulimit -n $limit" $? 'Too many open files'
done

read -r _ count <count
set -- $calls $count
for call in $(seq $1 $2 $3); do
	for mode in $modes; do
		announce "$mode $call"
		fail-call $mode $call /tmp/report $record >/dev/null 2>/tmp/err
		status=$?
		read -r name cause </tmp/report
		judge "$mode $call, $name" $status "$cause"
	done
done
END
guest --append maxcpus=1 --program "$BUILD/tests/guest/fail-call" <body

echo "# $(wc -l <runs) runs; a recording has $(cut -d' ' -f2 count) calls"
exited "a run without a fault succeeds" whole 0
has "faults strike" runs 'status [^0]'
is "tracefs ends as it began" "$(cat left)" ''
is "no run crashes" "$(cat crashes)" ''
is "one that succeeds has recorded the call" "$(cat wrong)" ''
is "each error names its cause" "$(cat causes)" ''
done_testing

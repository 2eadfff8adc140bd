#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# However a run ends, tracefs is as it was.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# The second CPU stays offline, which makes each change to tracefs much quicker.
guest --append maxcpus=1 <<'END'
few='-T vfs_* -N vfs_fsync* -G vfs_read -g vfs_write --graph-opts depth=9,noirqs,nosleep-time -m 1M'
few="$few --call-sites=function -C 0"
set -f

check() {
	set +f
	settings >"$1.settings"
	set -f
}

check untouched
step first inlay $few -- true
check first

# What other tools leave behind.
(
	cd $TRACING
	echo do_exit >set_graph_function
	echo vfs_read >set_graph_notrace
	echo do_exit kfree >set_ftrace_filter
	echo vfs_read >set_ftrace_notrace
	echo 1 >set_ftrace_pid
	echo 1 >set_event_pid
	echo 3 >max_graph_depth
	echo 500 >tracing_thresh
	echo global >trace_clock
	echo 2 >tracing_cpumask
	echo 100 >buffer_size_kb
	echo 200 >per_cpu/cpu1/buffer_size_kb
	echo 'prev_pid == 1' >events/sched/sched_switch/filter
	for option in nooverwrite hex latency-format stacktrace nomarkers; do
		echo $option >trace_options
	done
)
check before

step normal inlay fold --weight=calls -T vfs_read -T vfs_write -- head -c 1 /proc/version
check normal
step error inlay $few -m 3000G -- true
check error
step dry-run inlay --dry-run $few -- true
check dry-run
inlay -T 'vfs_*' -- sh -c 'while :; do read x </proc/version; done' 2>head.err | head -n 9 >head.out
check head

for signal in INT TERM HUP; do
	start $signal $few
	check running
	kill -$signal $inlay
	finish $signal
	check $signal
done

start KILL $few
recorder=$(recorder)
kill -KILL -$inlay
await is_gone $recorder
check KILL

start recorder $few
kill -KILL $(recorder) $(cat /tmp/begun)
finish recorder
check recorder

kill_both() {
	start both $few
	recorder=$(recorder)
	kill -STOP $inlay
	kill -KILL $recorder -$inlay
	wait $inlay
	await is_gone $recorder
}

kill_both
check both
step reset inlay reset
check reset
kill_both
step next inlay $few -- true
check next

start living $few
step spare inlay reset
check living
kill $inlay
finish living

# Nobody reads the output, and yet a signal ends the tracing.
mkfifo stuck.out
sleep 1000 <stuck.out &
start stuck -a -T 'vfs_*' -T '*schedule*'
recorder=$(recorder)
dd if=/dev/zero of=/dev/null bs=1 count=2000 2>/dev/null
await grep -q pipe_write /proc/$inlay/wchan
kill $inlay
await is_gone $recorder
check stuck
rm stuck.out

umount $TRACING
step unmounted inlay fold --weight=calls -T vfs_read -- head -c 1 /proc/version
grep -c tracefs /proc/mounts >mounts || true
END

expanded() {
	sed -E '/per_cpu|total/d; s/[0-9]+ \(expanded: 1408\)|141[0-9]$/expanded/' "$1"
}

expanded first.settings >got
expanded untouched.settings >want
same "a first run leaves only an expanded buffer" got want
for ending in normal error dry-run head INT TERM HUP KILL recorder reset next stuck; do
	same "tracefs is as it was after: $ending" $ending.settings before.settings
done
has "a running inlay shows in the settings" running.settings '^set_graph_function:vfs_read'
has "and so does one that was killed with its recorder" both.settings '^set_graph_function:vfs_read'
has "reset spares a living inlay" living.settings '^set_graph_function:vfs_read'
has "and says so" spare.err 'left alone: 1 run'

is "what others left does not narrow the trace" "$(calls normal.out vfs_write)" 1
refused "a buffer that is too large is an error" error 'smaller buffer with -m'
has "--dry-run prints the writes" dry-run.out "^echo 'vfs_read' > /sys/kernel/tracing/set_graph_function"
is "head gets its lines" "$(wc -l <head.out)" 9
for signal in INT TERM HUP; do
	has "SIG$signal ends the run in order" $signal.err ' calls?, .* 0 events lost'
done
refused "a killed recorder is an error" recorder 'recorder process died'
has "reset says what it did" reset.err 'undid what 1 killed run'
has "and so does the next run" next.err 'undid what 1 killed run'
has "tracefs need not be mounted" unmounted.out 'vfs_read'
is "and is not afterwards" "$(cat mounts)" 0
done_testing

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

# The command does not outlive the recorder, even if it ignores SIGTERM.
trap '' TERM
start recorder $few
trap - TERM
kill -KILL $(recorder)
await is_gone $(cat /tmp/begun)
finish recorder
check recorder

# As when a container is killed: its /run goes with it, and another may be read-only.
mount -t tmpfs container /run
start both $few
kill_both
await is_gone $(cat /tmp/begun)
umount /run
check both
mount -t tmpfs -o ro container /run
step reset inlay reset
step read-only inlay $few -- true
umount /run
check reset
start both $few
kill_both
step next inlay $few -- true
check next

# Somebody changes a setting of a killed run, and holds a pipe of its instance open.
start both $few
kill_both
echo vfs_open >$TRACING/set_graph_function
held=$TRACING/instances/inlay-$recorder-graph
[ -d $held ] || held=$TRACING/instances/inlay-$recorder-sites
exec 3<$held/trace_pipe
step changed inlay reset
cp $TRACING/set_graph_function changed.list
echo do_exit >$TRACING/set_graph_function
step beside inlay fold --weight=calls -T vfs_read -G vfs_read -- head -c 1 /proc/version
exec 3<&-
step released inlay reset
check released

# The journals of version 0.1: a run whose instance is open, one that has only a setting left to
# restore, and one of an earlier boot.
old_journal() {
	printf "inlay-journal 1 %s\n$3" "$2" >/run/inlay/$1.journal
}
mkdir -p /run/inlay $TRACING/instances/inlay-90001
read -r boot </proc/sys/kernel/random/boot_id
old_journal 90001 $boot 'rmdir instances/inlay-90001 0\n\nset tracing_thresh 3\n500\n'
old_journal 90002 $boot 'set max_graph_depth 1\n3\ngiven max_graph_depth 1\n9\n'
old_journal 90003 earlier 'set max_graph_depth 1\n7\n'
echo 9 >$TRACING/max_graph_depth
echo 0 >$TRACING/tracing_thresh
exec 3<$TRACING/instances/inlay-90001/trace_pipe
step old-open inlay reset
cp $TRACING/tracing_thresh old.thresh
echo 600 >$TRACING/tracing_thresh
exec 3<&-
step old inlay reset
cat $TRACING/tracing_thresh >>old.thresh
echo 500 >$TRACING/tracing_thresh
ls /run/inlay >old.journals
check old

start living $few
step spare inlay reset
step spare-namespace unshare -pf inlay reset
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

# Nor does a killed recorder have to wait for that reader.
start stuck -a -T 'vfs_*' -T '*schedule*'
recorder=$(recorder)
await grep -q pipe_write /proc/$inlay/wchan
kill -KILL $recorder
await test ! -e $TRACING/instances/inlay-$recorder-journal
await is_gone $(cat /tmp/begun)
check stuck-killed
rm stuck.out

# Nor the messages, and yet the run comes to its end.
mkfifo /tmp/messages
exec 3<>/tmp/messages
dd if=/dev/zero bs=4096 count=16 >&3 2>/dev/null
inlay fold --no-inline -T vfs_read -- sh -c 'echo $PPID >/tmp/recorder' >/dev/null 2>&3 &
inlay=$!
await test -s /tmp/recorder
await test ! -e $TRACING/instances/inlay-$(cat /tmp/recorder)-journal
check unheard
exec 4</tmp/messages 3<&-
tr -d '\0' <&4 >unheard.err
finish unheard

step namespace unshare -pf inlay -- touch ran
step namespace-check unshare -pf inlay check
check namespace

# Somebody has removed a journal by hand.
start both $few
kill_both
rmdir $TRACING/instances/inlay-$recorder-journal
step lost inlay reset
ls $TRACING/instances >lost.instances
# A task that stops the tracer inside a function of -g stays hidden, and so do its children.
(echo nop >$TRACING/current_tracer)
echo >$TRACING/set_event
echo >$TRACING/trace

umount $TRACING
step unmounted inlay fold --weight=calls -T vfs_read -- head -c 1 /proc/version
grep -c tracefs /proc/mounts >mounts

step late-cpu inlay fold -T vfs_read -- sh -c 'echo 1 >/sys/devices/system/cpu/cpu1/online'

# There is no way back from lockdown, which shows only where securityfs is mounted.
if mount -t securityfs securityfs /sys/kernel/security 2>/dev/null; then
	echo confidentiality >/sys/kernel/security/lockdown
	step lockdown inlay -- touch ran
	step lockdown-check inlay check
	umount /sys/kernel/security
	step lockdown-unseen inlay -- touch ran
fi
END

expanded() {
	sed -E '/per_cpu|total/d; s/[0-9]+ \(expanded: 1408\)|141[0-9]$/expanded/' "$1"
}

expanded first.settings >got
expanded untouched.settings >want
same "a first run leaves only an expanded buffer" got want
for ending in normal error dry-run head INT TERM HUP KILL recorder reset next released old stuck \
	stuck-killed unheard namespace; do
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
exited "/run may be read-only" read-only 0
refused "without a journal, reset names the settings in doubt" lost 'left alone in .*set_graph_function'
is "and removes the instances" "$(cat lost.instances)" ''
is "a setting that was changed since is left alone" "$(cat changed.list)" vfs_open
has "and named, alone" changed.err 'left alone in .*: set_graph_function$'
refused "an instance that is open cannot be removed" changed 'switched off, but cannot be removed'
has "but is not in the way of a run" beside.out 'vfs_read 1$'
exited "and goes once it is closed" released 0
refused "a journal of version 0.1 stays while its instance does" old-open 'cannot be removed'
is "its settings are restored once" "$(xargs <old.thresh)" '500 600'
exited "a second try succeeds" old 0
is "and no such journal is left" "$(cat old.journals)" ''
has "messages that had to wait come in the end" unheard.err 'call sites come from'
exited "after a run that succeeded" unheard 0
is "a CPU that comes online is warned of, once" "$(grep -c 'CPU 1 came online' late-cpu.err)" 1
has "tracefs need not be mounted" unmounted.out 'vfs_read'
is "and is not afterwards" "$(cat mounts)" 0

if kernel_has PID_NS; then
	refused "a PID namespace is refused" namespace 'PID namespace'
	has "by check too" namespace-check.out '^PID namespace +MISSING'
	has "reset in one spares an inlay that it cannot see" spare-namespace.err 'left alone: 1 run'
else
	skip "a PID namespace is refused" "the kernel has none"
fi
if kernel_has SECURITY_LOCKDOWN_LSM; then
	refused "lockdown is refused" lockdown 'locked down'
	has "by check too" lockdown-check.out '^lockdown +MISSING'
	refused "without securityfs it is named as a cause" lockdown-unseen 'lockdown=confidentiality'
else
	skip "lockdown is refused" "the kernel has none"
fi
ok "no refused command has run" test ! -e ran
done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What is traced, and what is refused before tracing starts.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'END'
set -f
count='inlay fold --weight=calls -m 1M -T *sys_umask -T *sys_chdir -T *sys_sched_setaffinity'

step tasks $count -- task-workload 50
step status $count -- sh -c 'echo from the workload; grep SigIgn /proc/self/status; exit 7'
step migration inlay report --per-task -m 4M -T '*sched_setaffinity' -T '*schedule' -- task-workload 50
step cpu $count --root=cpu -C 1 -- taskset 1 sh -c 'cd /; taskset 2 sh -c "umask 0"'
step duration $count --duration 0.3 -- sleep 1000
step all inlay fold --weight=calls -m 4M -a -T vfs_read -T '*poll' -- sh -c 'sleep 0.5; head /proc/version'

# Prints the directory of the buffer in which function_graph records, or fails.
graph_buffer() (
	set +f
	for buffer in $TRACING $TRACING/instances/*-graph; do
		grep -qs graph $buffer/current_tracer && grep -qs 1 $buffer/tracing_on &&
			echo $buffer && exit
	done
	false
)

traces_tasks() {
	[ "$(wc -l <"$(graph_buffer)/set_ftrace_pid")" -ge "$1" ]
}

mkfifo /tmp/fifo
step delay $count -D 3000 -- sh -c 'cd /; read line </tmp/fifo; umask 0' &
await graph_buffer >/dev/null
echo >/tmp/fifo
wait

# attach NAME TASKS OPTION...: traces a task-workload that is already running, until it ends. Its
# new tasks begin once TASKS are traced, and inlay has had the time to take too many.
attach() {
	task-workload 50 /tmp/fifo &
	await grep -q task-workload /proc/$!/comm
	name=$1 tasks=$2
	shift 2
	step $name $count "$@" $! &
	await graph_buffer >/dev/null
	{
		await traces_tasks $tasks
		usleep 500000
	} >/tmp/fifo
	wait
}

attach pid 2 -p
attach tid 1 --tid
attach inherit 3 --inherit -p

start prompt -m 1M -T '*sys_clock_nanosleep' -T '*sys_execve'
await grep -q execve prompt.out
kill $inlay
finish prompt

step list inlay -F 'vfs_rea*'
step either inlay -F 'vfs_read|vfs_write'
step no-inherit $count --no-inherit -- task-workload 50
for option in G g T N F; do
	step unmatched-$option inlay -$option no_such_function -- touch ran
done
step no-module inlay -T :mod:absent -- touch ran
step no-task inlay -p 99999
step no-cpu inlay -C 7
step no-command inlay -- no-such-command
echo 'user:x:1000:1000::/:/bin/sh' >/tmp/passwd
mkdir -p /etc && cp /tmp/passwd /etc
step user su user -c 'inlay -- true'
step user-check su user -c 'inlay check'
step check inlay check

# Others' use of tracefs.
mkdir $TRACING/instances/other
echo vfs_write >$TRACING/instances/other/set_ftrace_filter
echo function >$TRACING/instances/other/current_tracer
step beside-function $count -G '*sys_umask' -- task-workload 5
if echo function_graph >$TRACING/instances/other/current_tracer; then
	step beside-graph $count -- task-workload 5
	step conflict $count -G '*sys_umask' -- task-workload 5
	step forced $count --force -G '*sys_umask' -- task-workload 5
fi
rmdir $TRACING/instances/other
echo precious >$TRACING/trace_marker
step top-level $count -- task-workload 5
grep -c precious $TRACING/trace >precious
END

tally() {
	echo "$(calls "$1" '.*sys_sched_setaffinity') $(calls "$1" '.*sys_umask') $(calls "$1" '.*sys_chdir')"
}

is "a command is traced with its threads and children" "$(tally tasks.out)" "50 50 50"
is "-p takes new threads, and ends with its process" "$(tally pid.out)" "50 50 0"
is "--tid takes one thread" "$(tally tid.out)" "50 0 0"
is "--inherit takes children too" "$(tally inherit.out)" "50 50 50"
is "--no-inherit takes a command's first thread" "$(tally no-inherit.out)" "50 0 0"
is "-F joins patterns" "$(xargs <either.out)" "vfs_read vfs_write"
lacks "a task that existed has its name" pid.out '^[^t]'
is "-C takes one CPU" "$(calls cpu.out '.*sys_chdir') $(cut -d';' -f1 cpu.out | sort -u | wc -l)" "0 1"
has "-D leaves out the start" delay.out sys_umask
lacks "and only the start" delay.out sys_chdir
exited "--duration ends a run" duration 0
has "-a takes other tasks" all.out '^head;.*vfs_read'
lacks "but never inlay" all.out '^inlay'
has "output comes while the run goes on" prompt.out execve

is "a call that moves to another CPU stays one call" \
	"$(grep -c 'sys_sched_setaffinity() {' migration.out)" 50
lacks "and keeps its callees" migration.out '\|  sched_setaffinity'

has "the workload's output goes to standard error" status.err '^from the workload'
ok "and not to standard output" test "$(grep -c workload status.out)" = 0
has "it inherits no ignored signal" status.err 'SigIgn:.0{16}'
has "its failure is told" status.err 'sh exited with status 7'

has "-F lists functions" list.out '^vfs_readv?$'
for option in G g T N F; do
	refused "-$option must match" unmatched-$option "-$option no_such_function matches no function"
done
refused "and so must a module" no-module 'matches no function'
ok "before the command runs" test ! -e ran
refused "a task must exist" no-task '-p 99999: no such task'
refused "a CPU must exist" no-cpu 'CPU 7 is not online'
refused "a command must exist" no-command 'cannot run no-such-command'
refused "a user without privileges is told the remedy" user 'sudo'
has "by check too" user-check.out '^privileges +MISSING'
exited "which then fails" user-check 2
has "check finds the tracer" check.out '^tracer +ok'
exited "and succeeds" check 0

is "another tracer is no conflict" "$(tally beside-function.out)" "0 5 0"
is "data in the top-level buffer is kept" "$(cat precious)" 1
if [ -e conflict.status ]; then
	is "nor is function_graph, if no shared setting changes" "$(tally beside-graph.out)" "5 5 5"
	refused "else it is" conflict 'running in .*instances/other.*set_graph_function'
	is "unless forced" "$(tally forced.out)" "0 5 0"
	is "the top-level buffer is not needed" "$(tally top-level.out)" "5 5 5"
else
	refused "a top-level buffer that holds data is refused" top-level 'holds data'
fi
done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Trace events among the calls, and who ended a sleep.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'END'
set -f
mkfifo /tmp/fifo
cat >/tmp/work <<'SCRIPT'
cat /tmp/fifo &
exec 3>/tmp/fifo
until grep -q pipe_read /proc/$!/wchan; do :; done
echo $$ >waker
echo word >&3
usleep 100000
/bin/true
SCRIPT
step record inlay record --no-inline -o events.dat -G bprm_execve -G '*pipe_read' -G hrtimer_nanosleep \
	-e 'sched:sched_process_ex?c' --filter 'filename ~ "*true"' -e timer:hrtimer_start -- sh /tmp/work
settings >before
step live inlay trace --no-inline -T '*sys_umask' -e raw_syscalls:sys_enter --filter 'id == 95' -- sh -c 'umask 0'
step unknown inlay trace -e sched:sched_swich -- true
step field inlay trace -T '*sys_umask' -e timer:hrtimer_start --filter 'expire > 1' -- true
settings >after
grep -h '' $TRACING/events/timer/hrtimer_start/filter $TRACING/events/raw_syscalls/sys_enter/filter >filters
END

exited "record -e succeeds" record 0
run report -k "$KERNEL/vmlinux" events.dat
is "--filter keeps the one event that meets it, decoded" \
	"$(grep -Eo 'sched_process_exec: filename=[^ ]+' out)" 'sched_process_exec: filename=/bin/true'
has "and leaves the next -e alone" out 'hrtimer_start: hrtimer='
is "the event stands in the inlined function that has its tracepoint" \
	"$(awk '/sched_process_exec:/ { depth = index($0, "/*") }
		depth && /\} \/\*/ && index($0, "}") < depth { sub(/.*\/\* /, ""); print; exit }' out)" \
	'exec_binprm (inline) */'
has "a sleep names the task that ended it" out "slept .*, woken by sh-$(cat waker)\b"
has "or the interrupt" out 'slept .*, woken by (an interrupt|a softirq) on CPU'
run latency -T hrtimer_nanosleep --slowest 1 --graph-opts depth=1 events.dat
has "latency --slowest says so too" out 'slept .*, woken by'
run export --format=perfetto events.dat
is "the timeline has task states, and both ends of each arrow" "$(python3 -c '
import json
events = json.load(open("out"))["traceEvents"]
ends = [[event["id"] for event in events if event["ph"] == phase] for phase in "sf"]
print({"Running", "Sleeping"} <= {event["name"] for event in events if event.get("cat") == "state"},
      len(ends[0]) > 1, ends[0] == ends[1])')" "True True True"
refuses "-e cannot choose from a file" 'chooses the events to record' report -e sched:sched_switch events.dat

has "a live trace prints events" live.out 'sys_enter: NR 95 '
is "and only those that meet the filter" "$(grep 'sys_enter:' live.out | grep -vc 'NR 95 ')" 0
refused "an unknown event gets a suggestion" unknown 'did you mean sched:sched_switch'
refused "an unknown field gets the fields" field 'its fields are .*expires'
same "tracefs is as it was" after before
is "and no filter is left" "$(sort -u filters)" none

done_testing

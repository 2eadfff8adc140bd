#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Sampling a live kernel: frames, targets, counters, what is missing, and who may do it.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'END'
sysctls=/proc/sys/kernel
insmod /kernel/brd.ko
disk='dd if=/dev/zero of=/dev/ram0 bs=4k count=2000 oflag=direct'

step joined inlay record --repeat 1 -o joined --no-inline -T vfs_write -- file-workload 1000
umount $TRACING
step files inlay record --sample -o files.dat --no-inline -- \
	sh -c "file-workload 1000; for i in 1 2 3 4 5; do $disk; done"
step user inlay fold --sample --no-inline -- awk 'BEGIN { for (i = 0; i < 30000; i++); }'

file-workload 100000000 &
busy=$!
step pid inlay fold --sample --no-inline -p $busy -- pipe-workload 1000
step all inlay fold --sample --no-inline -a -G vfs_write -- pipe-workload 1000
step own inlay fold --sample --no-inline -- pipe-workload 1000
kill $busy

step counters inlay record --sample -e faults,cs -o counters.dat --no-inline -- \
	sh -c 'for i in $(seq 50); do usleep 1000; done; pipe-workload 1000'
step lacking inlay profile -e cache-misses -- touch ran
step misspelt inlay profile -e page-fault -- touch ran
step fast inlay profile --sample=1000000 -- touch ran

# The workload stops inlay, which so cannot empty the buffer.
step lost inlay fold --sample --no-inline -m 16K -- \
	sh -c 'kill -STOP $PPID; file-workload 3000; kill -CONT $PPID; file-workload 3000'
step throttled inlay fold --sample --no-inline -- \
	sh -c "echo 100 >$sysctls/perf_event_max_sample_rate; file-workload 1000"
echo 100000 >$sysctls/perf_event_max_sample_rate
await sh -c "echo 4 >$sysctls/perf_event_max_stack" 2>/dev/null
step cut inlay fold --sample --no-inline -- file-workload 300
await sh -c "echo 127 >$sysctls/perf_event_max_stack" 2>/dev/null

mkdir -p /etc
echo 'user:x:1000:1000::/:/bin/sh' >/etc/passwd
chmod 1777 /tmp
echo 2 >$sysctls/perf_event_paranoid
step denied su user -c 'inlay fold --sample --no-inline -- true'
echo 1 >$sysctls/perf_event_paranoid
step allowed su user -c 'inlay fold --sample --no-inline -- sh -c "file-workload 1000; true"'
step allowed-all su user -c 'inlay fold --sample --no-inline -a -- true'
cat /proc/mounts >mounts
END

module=$(find "$KERNEL/debug" -name brd.ko 2>/dev/null | grep . || echo "$KERNEL/brd.ko")
debuginfo=(-k "$KERNEL/vmlinux" --modules "$module")

exited 'sampling needs no tracefs' files 0
lacks 'and mounts none' mounts tracefs
"$BUILD/tests/accuracy/list-samples" files.dat "$KERNEL/vmlinux" "$module" >listed
ok "each address has llvm-symbolizer's frames, in a module too" \
	"$ROOT/tests/accuracy/check-samples" "$KERNEL/vmlinux" "$module" <listed
run fold "${debuginfo[@]}" files.dat
has 'an inlined function has time of its own' out '^file-workload;.*;vfs_write;.*_\[i\] [0-9]+$'
has 'time where interrupts come back on is explained' err 'fell where interrupts come back on'
has 'user space is one frame' user.out '^awk;\[user\] [0-9]+$'
trace-cmd report -R -i joined/run-001.dat >events 2>/dev/null
is 'trace-cmd reads the calls of a recording that has samples' \
	"$(grep -Ec 'funcgraph_entry:|fgraph_retaddr_entry:' events)" 1001
ok 'and one that has nothing else' sh -c 'trace-cmd report -i files.dat >/dev/null 2>&1'

# tasks STEP: those of the workloads that it has samples of.
tasks() {
	grep -o '^[a-z]*-workload' "$1.out" | sort -u | xargs
}
is 'a command is sampled alone' "$(tasks own)" pipe-workload
is 'so is the task of -p' "$(tasks pid)" file-workload
is '-a samples both' "$(tasks all)" 'file-workload pipe-workload'
is '-G keeps what is under the function' "$(grep -v '^[0-9]*$' all.out | grep -cv '^[^;]*;vfs_write[; ]')" 0

run profile --json --no-inline joined/run-001.dat
ok 'calls from the trace and time from samples give the cost of a call' python3 -c '
import json
row, = (r for r in json.load(open("out"))["functions"] if r["name"] == "vfs_write")
assert row["calls"] == 1001 and row["total_samples"] > 0, row
assert abs(row["mean_ns"] - row["total_ns"] / 1001) <= 1 and row["mean_error_ns"] > 0, row'

run fold --no-inline --weight=context-switches counters.dat
has 'a counter has stacks of its own' out '^usleep;.*nanosleep;.*schedule'
lacks 'and only those' out 'pipe_write [0-9]+$|\[user\]'
run profile --no-inline counters.dat
has 'profile has its columns' out 'Self \(page-faults\).*Self \(context-switches\)'
refused 'a counter that the machine lacks' lacking 'cannot sample cache-misses'
has 'with those that it has' lacking.err 'this machine has: cpu-clock .*page-faults'
refused 'a misspelt one' misspelt 'did you mean page-faults'
refused "a rate above the kernel's limit" fast 'the limit is'
ok 'and the command is not run' test ! -e ran

has 'lost samples are counted' lost.err ' [1-9][0-9]* lost$'
has 'throttling is told' throttled.err 'warning: .*perf_event_max_sample_rate|warning: .*(paused|throttled)'
has 'cut stacks are marked' cut.out '^file-workload;\[truncated\];'
has 'and explained' cut.err 'perf_event_max_stack'

refused 'a user is told which setting forbids it' denied 'sysctl kernel.perf_event_paranoid=1'
has 'and needs no root with it, also for a child' allowed.out '^file-workload;.*;vfs_write;'
refused 'but for every task' allowed-all 'sysctl kernel.perf_event_paranoid=0'

done_testing

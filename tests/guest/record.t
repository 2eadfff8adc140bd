#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay record: its files, however it ends.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'SCRIPT'
few='-T vfs_* -T __x64_sys_unlink'
set -f

step first inlay record $few -o twice.dat -- file-workload 3
step second inlay record $few -o twice.dat -- sh -c 'exit 3'
stat -c %a twice.dat >mode
step missing inlay record $few -o twice.dat -- no-such-program
step device inlay record $few -o /dev/null -- true
# With --no-inline, debug info is first opened after the run.
step bad-vmlinux inlay record $few --no-inline -o bad-vmlinux.dat -k /kernel/config -- file-workload 2

start interrupted record $few -o interrupted.dat
step busy inlay record $few -o interrupted.dat -- true
kill -INT -- "-$inlay"
finish interrupted

start killed record $few -o killed.dat
await sh -c 'inlay report --no-inline killed.dat.part 2>/dev/null | grep -q vfs_'
kill_both
inlay reset >/dev/null 2>&1
cp killed.dat.part left.part
step after-kill inlay record $few -o killed.dat -- true

mkdir /tmp/small
mount -t tmpfs -o size=24m tmpfs /tmp/small
echo precious >/tmp/small/full.dat
step full inlay record -T 'vfs_*' -T '*lock*' -o /tmp/small/full.dat -- file-workload 100000
cp -R /tmp/small small

step series inlay record $few -o runs --repeat 3 -- file-workload 2
step series inlay record $few -o runs --repeat 2 --warmup 2 -- sh -c 'echo >>/out/count'
SCRIPT

fold_calls() {
	run fold --no-inline --weight=calls "$1"
	calls out "$2"
}

exited 'a recording succeeds' first 0
is 'it ends with the summary line' \
	"$(tail -n 1 first.err | grep -c ' calls, .* 0 events lost$')" 1
is 'only its owner can read it' "$(cat mode)" 600
is 'the earlier file survives as .old' "$(fold_calls twice.dat.old __x64_sys_unlink)" 3
exited 'a command that fails is recorded all the same' second 0
has 'with a word about it' second.err 'status 3'
refused 'a command that does not exist is an error' missing no-such-program
is 'which leaves the files alone' "$(echo twice*)" 'twice.dat twice.dat.old'
refused 'a device is refused' device 'regular file'
refused 'a vmlinux that is none is an error' bad-vmlinux /kernel/config
is 'but the recording is kept' "$(fold_calls bad-vmlinux.dat __x64_sys_unlink)" 2

refused 'a name that is being recorded into is refused' busy 'another inlay'
exited 'Ctrl-C is a success' interrupted 0
run report --no-inline interrupted.dat
has 'and gives a whole file' err ' [1-9][0-9]* calls, .* 0 events lost$'
lacks 'with no warning' err warning

run report --no-inline left.part
is 'a killed recording can be read' "$status" 0
has 'with its calls' out 'vfs_'
has 'and a warning' err 'did not finish'
ok 'the next recording keeps it' cmp -s left.part killed.dat.part.old

refused 'a full disk is an error' full 'kept as .*full.dat.part'
is 'the earlier file is untouched' "$(cat small/full.dat)" precious
ok 'what fitted can be read' test "$(fold_calls small/full.dat.part vfs_write)" -gt 0

exited 'a series succeeds' series 0
is 'it replaces an earlier one' "$(cd runs && echo *)" \
	'run-001.dat run-001.dat.old run-002.dat run-002.dat.old run-003.dat.old'
is 'it warms up, then runs twice for each recording' "$(wc -l <count)" 6
has 'it stores the untraced time' runs/run-002.dat 'untraced\.wall_ns'
if kernel_has PERF_EVENTS; then
	has 'and counters' runs/run-002.dat 'untraced\.counter\.task-clock'
else
	skip 'and counters' 'the kernel has no perf events'
fi

if command -v trace-cmd >/dev/null; then
	trace-cmd report twice.dat.old >out 2>err
	is 'trace-cmd reads the calls' "$(grep -c 'file-workload-.*__x64_sys_unlink' out)" 3
else
	skip 'trace-cmd reads the calls' 'trace-cmd is not installed'
fi

done_testing

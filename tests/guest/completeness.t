#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With default options nothing is lost; what is lost all the same is counted, and misleads no one.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'END'
set -f
# The one left out is an RCU callback, which strikes at another place in each run.
few='-T *sys_openat -T *sys_unlink -T *sys_write -T vfs_* -T shmem_* -N shmem_free_in_core_inode'

step record inlay record -o busy.dat -- file-workload 1500
step fold inlay fold --weight=calls -- file-workload 1500

# The workload's parent is the recorder, which reads nothing while it is stopped.
stall='file-workload 9; kill -STOP $PPID; file-workload 300; kill -CONT $PPID'
# The last calls fit even the tiny buffer, however late it is read.
stall="$stall; sleep 1; file-workload 9; exec mkdir /tmp/\$\$"
step roomy inlay fold --weight=calls --root=none $few -- sh -c "$stall"
step tiny inlay fold --weight=calls --root=none $few -m 16K -- sh -c "$stall"

step limit inlay record -o limit.dat $few --max-size 8M -- file-workload 100000000
mkdir /small
mount -t tmpfs -o size=12m tmpfs /small
step full inlay record -o /small/full.dat $few -- file-workload 100000000
set +f
cp /small/full.dat* .
rm /small/*
set -f
step full-view env TMPDIR=/small inlay fold $few -- sh -c 'cat /dev/zero >/small/filler; exec file-workload 100000000'

start killed record -o killed.dat -T '*sys_execve'
recorder=$(recorder)
kill -KILL $inlay
await is_gone $recorder
END

unlinks() {
	calls "$1" '__x64_sys_unlink'
}

run fold --weight=calls busy.dat
is "record counts every unlink" "$(unlinks out)" 1500
has "and loses nothing" err ' 0 events lost'
is "fold counts every unlink" "$(unlinks fold.out)" 1500
has "and loses nothing" fold.err ' 0 events lost'
lacks "a command is traced under its own name" fold.out '^([^f]|f[^i])'
lacks "and from its exec" fold.out 'pipe_read|ksys_read;'
has "the exec included" fold.out '__x64_sys_execve'

has "a tiny buffer overflows, and the message says what to change" tiny.err 'try -m [0-9]+M'
lost=$(sed -n 's/.*warning: \([0-9]*\) events were lost.*/\1/p' tiny.err)
has "the summary agrees with the kernel's counters" tiny.err ", ${lost:-no} events lost"
has "the same run fits a buffer of the default size" roomy.err ' 0 events lost'
# After a loss a stack may lack its outer frames, but has no others.
sed 's/ [0-9]*$//' tiny.out | while read -r stack; do
	grep -qF -e ";$stack " <(sed 's/^/;/' roomy.out) || echo "$stack"
done >false-stacks
is "no call gets a false parent" "$(cat false-stacks)" ""
ok "calls are left" test "$(unlinks tiny.out)" -gt 0
is "those after the loss too" "$(calls tiny.out vfs_mkdir)" 1

has "--max-size ends a run" limit.err 'stopped early, at --max-size'
ok "within the limit" test "$(stat -c %s limit.dat)" -le $((8 << 20))
refused "a full disk is an error" full 'disk .* is almost full'
refused "for a view too" full-view 'disk .* is almost full|No space left'
for file in limit.dat full.dat*; do
	run fold --weight=calls "$file"
	ok "$file can be read" test "$(unlinks out)" -gt 0
done
run fold --weight=calls killed.dat.part
has "so can what a killed record leaves" out sys_execve
done_testing

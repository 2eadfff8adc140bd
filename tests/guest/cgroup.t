#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# --cgroup, for the tracer, the sampler and catch.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

if ! kernel_has CGROUPS; then
	guest --cpus 1 <<<'step none inlay fold --cgroup /a -- true'
	refused "a kernel without cgroups is named" none CONFIG_CGROUPS
	done_testing
	exit
fi

guest --cpus 1 <<'END'
count='inlay fold --no-inline --weight=calls -m 1M -T __x64_sys_umask'
step unmounted $count --cgroup /a -- true
export top=/sys/fs/cgroup
mount -t cgroup2 none $top
echo +pids >$top/cgroup.subtree_control
mkdir -p $top/a/b
step unknown $count --cgroup /c -- true

# Each task waits until the kernel has been told, so that the counts do not depend on the schedule.
cat >/tmp/visit <<'SCRIPT'
listed() {
	cat /sys/kernel/tracing/$1 /sys/kernel/tracing/instances/*/$1 2>/dev/null | grep -qx $$
}
umask 0
echo $$ >$top/a/b/cgroup.procs
until listed set_event_pid; do :; done
umask 0
(umask 0; umask 0)
echo $$ >$top/cgroup.procs
until listed set_event_notrace_pid; do :; done
umask 0
(umask 0)
echo $$ >$top/a/cgroup.procs
while listed set_event_notrace_pid; do :; done
umask 0
SCRIPT
step plain $count -- sh -c 'umask 0'
settings >before
step visit $count --cgroup /a -- sh /tmp/visit
step watched inlay catch --no-inline -T __x64_sys_umask --above 1000s --cgroup $top/a -- sh /tmp/visit
settings >after

ln -s /bin/file-workload /tmp/inside
ln -s /bin/file-workload /tmp/outside
step sampled inlay fold --no-inline --sample --cgroup a -- \
	sh -c '/tmp/outside 200; echo $$ >$top/a/b/cgroup.procs; exec /tmp/inside 200'

echo $$ >$top/a/cgroup.procs
step own inlay fold --no-inline --weight=calls -m 1M -T vfs_read --cgroup a -- head /proc/version
END

refused "without a mount, it says how to make one" unmounted 'mount -t cgroup2'
refused "a cgroup that does not exist is refused" unknown '/c is no cgroup'
is "a task and its children are traced while it is inside, and only then" \
	"$(calls visit.out __x64_sys_umask)" $((4 * $(calls plain.out __x64_sys_umask)))
has "its entry is counted" visit.err 'tasks? entered the cgroup'
has "and so is its leaving" visit.err 'tasks? left the cgroup'
has "catch sees the same calls" watched.out "\b$(calls visit.out __x64_sys_umask) calls"
same "tracefs is as it was" after before
has "a task that enters is sampled" sampled.out '^inside;'
lacks "one outside is not" sampled.out '^outside;'
has "a cgroup may hold inlay's own shell" own.out '^head;'
lacks "and inlay leaves itself out" own.out '^inlay'

done_testing

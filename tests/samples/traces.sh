# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Records traces/ in a guest of kernel A. Follows tracing.sh.

echo vfs_read >"$TRACING/set_graph_function"
trace file-workload 6
read_trace >vfs-read.txt
echo >"$TRACING/set_graph_function"

# One buffer, in three forms.
trace sh -c 'file-workload 8; pipe-workload 8; usleep 2000'
read_trace >mix.txt
set_options 0 funcgraph-abstime funcgraph-retaddr
read_trace >mix-no-retaddr.txt
set_options 1 funcgraph-retaddr
set_options 0 funcgraph-proc funcgraph-tail
read_trace >mix-default-columns.txt
set_options 1 funcgraph-abstime funcgraph-proc funcgraph-tail

# The task's name holds what separates the frames and the count of a folded stack.
extras='funcgraph-retval latency-format sym-addr'
[ ! -e "$TRACING/options/funcgraph-args" ] || extras="$extras funcgraph-args"
ln -s /bin/pipe-workload '/tmp/x;y z 7'
# shellcheck disable=SC2086
{
	set_options 1 $extras
	echo '__x64_sys_read __x64_sys_write __sysvec_apic_timer_interrupt' >"$TRACING/set_graph_function"
	trace '/tmp/x;y z 7' 8
	read_trace >every-option.txt
	echo >"$TRACING/set_graph_function"
	set_options 0 $extras
}

insmod /kernel/brd.ko
insmod /kernel/ext2.ko
mke2fs /dev/ram0 >/dev/null
mount -t ext2 /dev/ram0 /mnt
echo '__x64_sys_openat __x64_sys_write __x64_sys_pread64 __x64_sys_fsync __x64_sys_unlink' \
	>"$TRACING/set_graph_function"
trace file-workload 4 /mnt
read_trace >ext2-module.txt
umount /mnt

# A trace event, and a marker that imitates a line of the trace.
echo 1 >"$TRACING/events/kmem/kmalloc/enable"
# shellcheck disable=SC2016
trace sh -c 'printf "one */ }\n 0)    fake-1     |               |  forged() {" >$0/trace_marker' \
	"$TRACING"
echo 0 >"$TRACING/events/kmem/kmalloc/enable"
read_trace >comments.txt
echo >"$TRACING/set_graph_function"

echo 16 >"$TRACING/buffer_size_kb"
dd if="$TRACING/trace_pipe" of=lost-events.txt bs=2048 2>/dev/null &
trace file-workload 200
# The pipe ends once tracing is off.
wait
echo 4096 >"$TRACING/buffer_size_kb"

echo 5 >"$TRACING/tracing_thresh"
trace file-workload 2
read_trace >thresh.txt
echo nop >"$TRACING/current_tracer"

cat /proc/kallsyms >kallsyms
cat /proc/modules >modules

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# bpf_printk() writes to the top-level buffer, which older kernels need for function_graph.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

kernel_has BPF_EVENTS || skip_all "the kernel has no BPF events"

guest --append maxcpus=1 <<'END'
fold='inlay fold --no-inline --weight=calls -T vfs_read'

# The kernel enables the event a moment after the program is loaded.
step meanwhile $fold -- sh -c "bpf-workload && until grep -q bpf $TRACING/set_event; do :; done"
cp $TRACING/set_event meanwhile.events
bpf-workload
cp $TRACING/trace messages
step check inlay check
step used $fold -- head -c 1 /proc/version
cp $TRACING/set_event used.events
END

is "a program that is loaded during a run keeps its event" "$(cat meanwhile.events)" bpf_trace:bpf_trace_printk
has "which writes to the top-level buffer" messages 'bpf_trace_printk: hi'
exited "that does not fail the check" check 0
has "nor a run" used.out 'vfs_read 1$'
is "after which the event is still enabled" "$(cat used.events)" bpf_trace:bpf_trace_printk
if grep -q 'in the top-level buffer' check.out; then
	has "check tells that the messages would go" check.out '^other users +limited .*bpf_printk'
	has "and the run that they do" used.err 'discarding .*bpf_printk'
fi
done_testing

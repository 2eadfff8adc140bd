# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the guest scripts of scripts/make-samples start with. They use tracefs by hand, as a person
# would, so that no sample depends on inlay.

set -e
TRACING=/sys/kernel/tracing

# set_options 0|1 OPTION...
set_options() {
	local value=$1 option
	shift
	for option; do
		echo "$value" >"$TRACING/options/$option"
	done
}

# trace COMMAND...: leaves the calls of COMMAND and its children in the buffer, and no others.
trace() {
	echo >$TRACING/trace
	sh -c 'echo $$ >$0/set_ftrace_pid; echo 1 >$0/tracing_on; exec "$@"' $TRACING "$@" >/dev/null
	echo 0 >$TRACING/tracing_on
}

# Busybox's cat splices, which this file does not support.
read_trace() {
	dd if=$TRACING/trace bs=2048 2>/dev/null
}

echo 0 >$TRACING/tracing_on
echo 16384 >$TRACING/buffer_size_kb
echo function_graph >$TRACING/current_tracer
set_options 1 function-fork funcgraph-abstime funcgraph-proc funcgraph-tail funcgraph-retaddr
set_options 0 funcgraph-retval
# Arguments need a kernel with BTF.
[ ! -e $TRACING/options/funcgraph-args ] || set_options 0 funcgraph-args

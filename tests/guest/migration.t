#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The kernel's text of tasks that change CPU folds alike with and without the task column.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 2 <<'END'
echo 0 >$TRACING/tracing_on
echo 16384 >$TRACING/buffer_size_kb
echo '*sched_setaffinity *set_cpus_allowed* affine_move_task *schedule* wait_for_completion*
      finish_task_switch* irq_enter_rcu irq_exit_rcu rcu_note_context_switch' >$TRACING/set_ftrace_filter
echo __x64_sys_sched_setaffinity >$TRACING/set_graph_function
echo function_graph >$TRACING/current_tracer

# save NAME: prints one buffer in three ways.
save() {
	echo 0 >$TRACING/tracing_on
	dd if=$TRACING/trace of=$1.unnamed bs=2048 2>/dev/null
	echo 1 >$TRACING/options/funcgraph-abstime
	dd if=$TRACING/trace of=$1.timed bs=2048 2>/dev/null
	echo 0 >$TRACING/options/funcgraph-abstime
	echo 1 >$TRACING/options/funcgraph-proc
	dd if=$TRACING/trace of=$1.named bs=2048 2>/dev/null
	echo 0 >$TRACING/options/funcgraph-proc
	echo >$TRACING/trace
}

# Alone, a task leaves no banner.
echo 1 >$TRACING/tracing_on
task-workload 150
save one

echo 1 >$TRACING/tracing_on
for task in 1 2 3; do
	task-workload 50 &
done
wait
save three
END

# How often a task's next line is on another CPU, while it is inside a call.
moves() {
	awk -F'|' '!/^#/ && NF == 3 { split($1, column, " "); task = column[2]
		moves += task in cpu && cpu[task] != column[1] && $3 !~ /^  [^ }]/; cpu[task] = column[1] }
		END { print moves + 0 }' "$1"
}

# agrees TRACE: no more calls are in another stack than inlay says are ambiguous.
agrees() {
	local fold=("$INLAY" fold --no-inline --root=none) ambiguous
	"${fold[@]}" "${1%.*}.named" >named.folded 2>/dev/null && "${fold[@]}" "$1" >folded 2>err || return
	ambiguous=$(grep -oE '[0-9]+ ambiguous' err)
	echo "# $1: ${ambiguous:-0 ambiguous}; $(moves "${1%.*}.named") moves; $(tail -n 1 err)"
	[ -n "$ambiguous" ] || { [ -s folded ] && cmp named.folded folded; return; }
	awk -v ambiguous="${ambiguous% *}" 'NR == FNR { calls[$1] = $2; next }
		$2 > calls[$1] { moved += $2 - calls[$1] } END { exit moved > ambiguous }' \
		<("${fold[@]}" --weight=calls "${1%.*}.named" 2>/dev/null) \
		<("${fold[@]}" --weight=calls "$1" 2>/dev/null)
}

lacks "one task alone leaves no banner" one.unnamed '=>'
for run in one three; do
	ok "$run: at least 100 moves inside traced calls" test "$(moves $run.named)" -ge 100
	ok "$run: the stacks are the same without the task column" agrees $run.unnamed
	ok "$run: and with the time column in its place" agrees $run.timed
done
done_testing

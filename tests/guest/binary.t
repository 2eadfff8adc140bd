#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Real binary records, against the kernel's own text, against trace-cmd, and against each other.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
trace_cmd=$(command -v trace-cmd) || skip_all 'trace-cmd is not installed'

guest --program "$trace_cmd" <<'SCRIPT'
# One ring buffer, read both ways.
cd $TRACING
echo 0 >tracing_on
echo 32768 >buffer_size_kb
echo mono >trace_clock
sh -c 'echo $$ >set_ftrace_pid; echo function_graph >current_tracer
	for option in proc abstime tail retaddr; do echo 1 >options/funcgraph-$option; done 2>/dev/null
	echo 1 >tracing_on; exec file-workload 20' >/dev/null
echo 0 >tracing_on
cd /out
dd bs=2048 if=$TRACING/trace of=buffer.txt 2>/dev/null
trace-cmd extract -o buffer.dat >/dev/null 2>&1
trace-cmd reset

record() {
	trace-cmd record "$@" -p function_graph -l 'vfs_*' -l __x64_sys_unlink \
		-e sched_switch -F file-workload 7 >/dev/null 2>&1
}
record -o v6.dat --file-version 6
record -o v7.dat --file-version 7 --compression none
record -o v7-zstd.dat --file-version 7 --compression zstd
if grep -qw function_graph $TRACING/available_tracers && mkdir $TRACING/instances/try; then
	grep -qw function_graph $TRACING/instances/try/available_tracers && instances=yes
	rmdir $TRACING/instances/try
fi
if [ "$instances" ]; then
	record -o v6-instance.dat --file-version 6 -B graph
	record -o v7-instance.dat --file-version 7 -B graph
fi

if [ -e $TRACING/options/funcgraph-retaddr ]; then
	step both inlay record -o both.dat --call-sites=function --graph-opts retaddr -- file-workload 100
fi
# Should the recorder keep up all the same, it cannot while it is stopped.
step tiny inlay record -o tiny.dat -m 8K -- sh -c \
	'file-workload 100; kill -STOP $PPID; file-workload 9; kill -CONT $PPID'
SCRIPT

debuginfo=()
[ ! -f "$KERNEL/vmlinux" ] || ! kernel_has FUNCTION_GRAPH_RETADDR || debuginfo=(-k "$KERNEL/vmlinux")
[ ${#debuginfo[@]} != 0 ] || debuginfo=(--no-inline)

for form in txt dat; do
	"$INLAY" fold "${debuginfo[@]}" --root=none --weight=calls buffer.$form >$form.calls 2>err
	"$INLAY" fold "${debuginfo[@]}" --root=none buffer.$form >$form.times 2>err
done
is 'the buffer holds the workload' "$(calls dat.calls __x64_sys_unlink)" 20
same 'text and binary give the same stacks' dat.calls txt.calls
# From 10 ms on, text cuts digits off a duration: under 1 us, which moves to the caller.
cut=$(grep -Ec '[0-9]{5}[.0-9]* us' buffer.txt)
is 'and the same times, as far as text keeps them' "$(awk -v cut="$cut" '
	{ gap[$1] += FILENAME == ARGV[1] ? $2 : -$2 }
	END {
		for (stack in gap) { differing += gap[stack] != 0; far += gap[stack] ^ 2 >= (1000 * cut + 1) ^ 2 }
		print (NR > 100 && differing <= 2 * cut && !far)
	}' txt.times dat.times)" 1

for file in v*.dat; do
	run fold --no-inline --weight=calls "$file"
	is "$file has every call that trace-cmd shows" \
		"$(calls out __x64_sys_unlink) $(awk '{ sum += $NF } END { print sum }' out)" \
		"7 $(trace-cmd report -R "$file" | grep -Ec 'funcgraph_entry:|fgraph_retaddr_entry:')"
done

# sites SOURCE: a line for each call, with its return address.
sites() {
	"$INLAY" report --no-inline --call-sites="$1" --graph-opts retaddr both.dat 2>err |
		sed -En 's/.*\| +([^ ]+)\(.*\)( \{|;)( \/\* <-([^ ]+))?.*/\1 \4./p'
}
if kernel_has FUNCTION_GRAPH_RETADDR; then
	read -r all same different < <(paste -d ' ' <(sites retaddr) <(sites function) |
		awk '{ same += $2 == $4 && $2 != "."; different += $1 != $3 || ($4 != "." && $2 != $4) }
			END { print NR, same, different }')
	echo "# $all calls: the same site for $same, another for $different"
	ok 'the function tracer gives the site of 99.9% of calls' \
		test "$all" -gt 10000 -a $((same * 1000)) -ge $((all * 999))
	is 'and a different one for none' "$different" 0
else
	skip 'the function tracer against funcgraph-retaddr' 'the kernel has no funcgraph-retaddr'
fi

lost=$(sed -n 's/.* \([0-9]*\) events lost$/\1/p' tiny.err)
ok 'a tiny buffer loses events' test "${lost:-0}" -gt 0
has 'the reader counts as many as the kernel' tiny.err " $lost events were lost"
has 'and the message says what to change' tiny.err ' -m [0-9]+M'

done_testing

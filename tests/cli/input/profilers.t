#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The text of perf script, bpftrace and bcc gives the stacks that a trace of the same calls gives.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
need_fixture
FIXTURE=$BUILD/fixture
export INLAY_SYSROOT=$PWD/root
debuginfo=(-k "$FIXTURE/vmlinux" --modules "$FIXTURE/demo.ko")

# stacks FILE OPTION...
stacks() {
	"$INLAY" fold --weight=samples --root=none "${@:2}" "$1" 2>err | sort
}

"$INLAY" fold -q --weight=calls --root=none "${debuginfo[@]}" "$FIXTURE/trace.txt" |
	sed 's/_\[u\]//g; /audit_syscall/d' | sort >traced
# Without capstone, no tail call is followed.
built_with capstone || skip_all 'built without capstone'
for dialect in perf perf-no-{period,time,offset} bpftrace{,-perf,-ustack} bcc{,-offsets,-addresses}; do
	"$ROOT/tests/support/print_stacks.py" "$dialect" "$FIXTURE" >"$dialect.txt"
done

# agrees DIALECT [REGEX]: with the trace, but for the stacks that match.
agrees() {
	stacks "$1.txt" "${debuginfo[@]}" >all
	grep -Ev "${2:-^$}" all >got
	grep -Ev "${2:-^$}" traced >want
	same "$1 has the frames of the trace" got want
	[ -z "${2:-}" ] || lacks "$1 guesses none that it cannot know" all "$3"
}

for dialect in perf perf-no-period perf-no-time bpftrace-perf; do
	agrees $dialect
done
# Two static functions are called show(), and only an address tells which is meant.
for dialect in bpftrace bpftrace-ustack bcc-offsets; do
	agrees $dialect ';show;' '(pipe|proc)_prepare'
done
# Nothing says where a module was loaded.
for dialect in perf-no-offset bcc-addresses; do
	agrees $dialect 'demo_|init_module' 'demo_(lock|register)'
done
stacks bcc.txt "${debuginfo[@]}" >got
same 'names alone stay as they are' got <(stacks bcc.txt --no-inline)

refuses 'the addresses show another build' 'is of another build than perf.txt' \
	fold -k "$FIXTURE/other/vmlinux" perf.txt
sed -E 's/\+([0-9]+)$/+1\1/' bpftrace.txt >shifted.txt
refuses 'and so do offsets that follow no call' 'is of another build than shifted.txt' \
	fold -k "$FIXTURE/vmlinux" shifted.txt
run fold -q -k "$FIXTURE/other/vmlinux" bpftrace.txt
has 'even a few of those are told' err 'frames do not fit'

for dialect in perf bpftrace bcc; do
	"$INLAY" fold -q --no-inline $dialect.txt >clean
	python3 "$ROOT/tests/support/mangle.py" $dialect.txt $dialect.mangled
	differing=
	for file in "$dialect".mangled/*; do
		[[ ! $file =~ /(gzip|xz) ]] || can_unpack "${BASH_REMATCH[1]}" || continue
		"$INLAY" fold -q --no-inline "$file" 2>/dev/null | cmp -s - clean || differing+=" $file"
	done
	is "$dialect's text survives mail, logs and editors" "$differing" ''
	prints "and a pipe" fold --no-inline <(cat $dialect.txt) <clean
done

for view in flame profile tree 'export --format=pprof -o out' check; do
	# shellcheck disable=SC2086
	run $view "${debuginfo[@]}" perf.txt
	is "${view%% *} reads it" "$status $(test -s out && echo written)" '0 written'
done
refuses 'report has no calls to show' 'samples' report --no-inline perf.txt

cat >mixed.txt <<'END'
Web Content 1 40/41 [001]   100.000001:     250000 cpu-clock:
	ffffffff81200010 rw_verify_area+0x10 ([kernel.kallsyms])
	ffffffff81200110 vfs_read+0x90 ([kernel.kallsyms])
	    7f0000001000 std::vector<int>::at(unsigned long)+0x3 (/opt/my app (old)/lib.so)

cc1    50 [000]   100.000251:     500000 cpu-clock:
	          401000 main+0x20 (/usr/bin/cc1)

cc1    50 [000]   100.000300: PERF_RECORD_LOST lost 7
cc1    50 [000]   100.000400:          3 page-faults:
	ffffffffc0001010 ext2_readdir+0x10 (/lib/modules/6.1.0/kernel/fs/ext2/ext2.ko)

END
prints "a clock's periods are time, and user space is one frame" fold --no-inline mixed.txt <<'END'
Web Content 1;vfs_read;rw_verify_area 250000
cc1;[user] 500000
END
has 'lost samples are told' err '7 samples lost'
has 'and the other event' err 'samples of page-faults; --weight chooses'
prints 'which --weight takes' fold --no-inline --weight=page-faults mixed.txt <<<'cc1;ext2_readdir 3'
prints 'a task is selected' fold --no-inline -p 50 mixed.txt <<<'cc1;[user] 500000'
refuses 'an event that is not there' 'no samples of cycles, only of cpu-clock, page-faults' \
	fold --no-inline --weight=cycles mixed.txt

prints 'perf script without call graphs' fold --no-inline --weight=samples <(
	printf '%16s %s\n' dd '77   1.000001:     250000 cpu-clock:  ffffffff81200110 vfs_read+0x90 ([kernel.kallsyms])' \
		dd '77   1.000251:     250000 cpu-clock:      7f0000001000 read+0x3 (/usr/lib/libc.so.6)'
) <<'END'
dd;[user] 1
dd;vfs_read 1
END

cat >offcpu.txt <<'END'
Tracing off-CPU time (us) of all threads by user + kernel stack... Hit Ctrl-C to end.
^C
    schedule
    pipe_read
    entry_SYSCALL_64_after_hwframe
    read
    main
    -                cat (9)
        1500
END
prints "offcputime's microseconds, and its user frames without a delimiter" \
	fold --no-inline offcpu.txt <<<'cat;entry_SYSCALL_64_after_hwframe;pipe_read;schedule 1500000'
has 'are said to be off the CPU' err 'times off the CPU'
has 'and are no samples' err ' 1 sample of offcpu-time'
prints '--sleep=only keeps them' fold --no-inline --sleep=only -G schedule offcpu.txt <<<'cat;schedule 1500000'
refuses '--sleep=drop would not' 'leaves none' fold --no-inline --sleep=drop offcpu.txt

refuses 'a task cannot be chosen without IDs' 'no PID column, which -p needs' fold --no-inline -p 77 bpftrace.txt
run fold --no-inline --root=cpu bpftrace.txt
has 'a missing CPU is told' err 'no CPU column'
"$INLAY" fold -q --no-inline bpftrace.txt >clean
prints "bpftrace's stacks alone, under a prefix" fold --no-inline <(sed '1,/^$/d' bpftrace.txt | cat -n) <clean

# Wherever the text is cut, its stacks are true ones, or say that they are not whole.
awk '{ print } /^$/ && ++count == 4 { exit }' perf.txt >four.txt
"$INLAY" fold -q --no-inline four.txt | cut -d' ' -f1 >whole
for ((size = $(sed '/^$/q' four.txt | wc -c); size < $(wc -c <four.txt); size += 7)); do
	head -c "$size" four.txt | "$INLAY" fold -q --no-inline - 2>>warnings
done | cut -d' ' -f1 | sort -u >seen
is 'a cut invents no frame and no root' "$(grep -v '^app;\[truncated\];' seen | grep -vxFf whole)" ''
has 'and is told' warnings 'its sample seems to be cut'

printf '@[\n    vfs_write+80\n]: 7\n@[\n    vfs_read+144\n' >cut.txt
prints 'a cut stack is left out' fold --no-inline --root=none cut.txt <<<'vfs_write 7'
has 'with a warning' err 'line 5 is the last, and leaves a stack without its count'
refuses 'or an error' 'without its count' fold --no-inline --strict cut.txt
printf '@[\n    vfs_write+80\n]: count 3, average 5, total 15\n' >stats.txt
refuses 'a map of stats() is no count' 'not that of count\(\) or sum\(\)' fold --no-inline stats.txt
printf 'PERFILE2\0\0\0\0\0\0\0\0\0\0\0\0' >perf.data
refuses 'perf.data is sent to perf script' 'pipe the output of perf script' fold perf.data

done_testing

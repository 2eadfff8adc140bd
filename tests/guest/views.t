#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# profile, latency, export and report --error on a running kernel.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

[ -f "$KERNEL/ext2.ko" ] || skip_all "the kernel has no ext2.ko"

# To read vmlinux takes an emulated CPU long, so most steps make do with a module's debug info.
guest --cpus 1 <<'END'
set -f
insmod /kernel/brd.ko
insmod /kernel/ext2.ko
mke2fs /dev/ram1 >/dev/null
mount -t ext2 /dev/ram1 /mnt
ext2='--modules /kernel/ext2.ko'
# The one left out is an RCU callback, which would split an inline frame that it strikes.
module='-T :mod:ext2 -N ext2_free_in_core_inode'
work='file-workload 5 /mnt'

step profile inlay profile $ext2 $module --json -- $work
for format in perfetto callgrind pprof; do
	step $format inlay export --format=$format $ext2 $module -- $work
done
step alone inlay latency -n -T do_fsync -- $work
step partly inlay latency $ext2 -T ext2_set_file_ops -- $work
step inlined inlay latency $ext2 -T ext2_add_nondir -- touch ran
step slowest inlay latency $ext2 -n -T ext2_create --slowest 2 -- $work
step error inlay report -k /kernel/vmlinux --error=ENOENT -- file-workload 1
step shortened inlay report -k /kernel/vmlinux --error=ENOENT -T __x64_sys_openat -T do_sys_openat2 \
	-N path_openat -g 'link_path_walk*' --graph-opts depth=1 -- file-workload 1
step first inlay trace -G do_fsync --where 'duration > 1ns' --first 2 --graph-opts depth=1 -- file-workload 100000000
step where inlay fold -G vfs_write --where 'arg2 > 4096 && ret > 4096' --weight=calls --graph-opts depth=1 -- $work
step nested inlay latency -T do_fsync -T noop_fsync --slowest 1 --graph-opts depth=1,thresh=9000000 \
	-- file-workload 5
END

for step in profile perfetto callgrind pprof alone partly slowest; do
	exited "$step succeeds" $step 0
done

has "profile counts the calls" profile.out '"name": "ext2_create", "inlined": false, .*"calls": 5,'
has "and the inlined function in them" profile.out \
	'"name": "ext2_add_nondir", "inlined": true, .*"calls": 5,'

refold perfetto calls <perfetto.out >folded
is "the timeline nests, and has the calls" "$(calls folded ext2_create)" 5
has "its track has the task's name" perfetto.out '"thread_name".*"file-workload"'
if command -v callgrind_annotate >/dev/null && have_protoc; then
	has "callgrind has the calls" <(annotate callgrind.out --show=Calls) '^ext2_create 5$'
	decode_pprof <pprof.out | refold pprof calls >folded
	is "pprof has the calls" "$(calls folded ext2_create)" 5
else
	skip "callgrind and pprof have the calls" "callgrind_annotate or protoc not found"
fi

# statistic STEP LABEL
statistic() {
	sed -n "s/^ *$2: *//p" "$1.out"
}

is "latency counts the calls" "$(statistic alone count)" 5
has "and hooks nothing else" alone.err '^inlay: 5 calls,'
has "inlined copies are said to be left out" partly.err 'ext2_set_file_ops is inlined into.*not counted'
refused "a function without an outlined copy is refused" inlined 'ext2_add_nondir.*only inlined'
ok "before the command runs" [ ! -e ran ]

is "--slowest counts the same calls" "$(statistic slowest count)" 5
is "it prints two, with time, CPU and task" \
	"$(grep -Ec '^# slowest .* us, at [0-9.]+, CPU 0, task file-workload-[0-9]+$' slowest.out)" 2
is "the first is the maximum" "$(awk '/^# slowest 1 / { sub(/\./, "", $6); print $6 }' slowest.out)" \
	"$(statistic slowest 'max time')"
# An interrupt between two calls closes an inline frame, which then opens again.
is "both have their inlined functions" "$(awk '/^# slowest / { graph = $3 }
	/ext2_add_nondir.* \{.*\(inline\)/ { print graph }' slowest.out | uniq | xargs)" "1 2"

is "depth= and thresh= take no call from the histogram" "$(statistic nested count)" 10
has "nor the slowest from the graphs" nested.out 'do_fsync\(\);'

exited "--first ends a live trace" first 0
is "after that many calls" "$(grep -c ' do_fsync();' first.out)" 2
if kernel_has FUNCTION_TRACE_ARGS; then
	is "--where turns on the arguments that it needs" "$(calls where.out vfs_write)" 5
else
	refused "--where names what the kernel lacks" where 'arg'
fi

if kernel_has FUNCTION_GRAPH_RETVAL; then
	exited "report --error succeeds" error 0
	is "it shows the failed open, and no other system call" \
		"$(grep -Eo '__x64_sys_\w+\(' error.out | xargs)" "__x64_sys_openat("
	has "it marks a call of the look-up as the origin" error.out \
		'(step_into|link_path_walk|lookup).*ret=.*-ENOENT.*error: ENOENT starts here'
	origin=$(sed -En 's/.* (\/\* )?([a-z_0-9.]+)(\(\); \/\*)? ret=.*ENOENT starts here.*/\2/p' error.out)
	has "live filters do not move it" shortened.out \
		"__x64_sys_openat\(\);.*ENOENT starts below what is shown, in ${origin}[; ]"
else
	refused "report --error names the missing option" error CONFIG_FUNCTION_GRAPH_RETVAL
fi

done_testing

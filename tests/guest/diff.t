#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay diff takes what record --repeat makes, and needs nothing else.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/support/diff.sh
. "$ROOT/tests/support/diff.sh"
[ -f "$KERNEL/vmlinux" ] || skip_all "the kernel has no vmlinux"

guest --cpus 1 <<'EOF'
for rounds in 20 60; do
	inlay record -q -k /kernel/vmlinux -T 'vfs_*' --repeat 2 -o $rounds -- file-workload $rounds \
		>/dev/null || exit
done
# The workload's parent is the recorder, which reads nothing while it is stopped.
stall='kill -STOP $PPID; file-workload 30; kill -CONT $PPID'
inlay record -q -k /kernel/vmlinux -m 8K -o lossy.dat -- sh -c "$stall" >/dev/null 2>&1
inlay diff lossy.dat lossy.dat 2>advice
size=$(sed -n 's/.*inlay record -m \([0-9]*M\).*/\1/p' advice | head -n 1)
inlay record -q -k /kernel/vmlinux -m "$size" -o whole.dat -- sh -c "$stall" >/dev/null
EOF

run diff --no-sample --json --all 20 60
is "untraced runs judge the total" "$status $(field 'base["runs"], judged_by in untraced')" "0 2, True"
has "the extra work is pointed out" err 'different amounts of work'
is "the other workload is a reason" "$(field '[d["what"] for d in differences]')" "[command]"
is "stored debug info gives files and code" \
	"$(field '[(f["file"], f["code"], f["calls_delta"]) for f in functions if f["name"] == "vfs_unlink"]')" \
	"[(fs/namei.c, same, 40)]"
is "and no inlining differs" "$(field inlining)" "[]"
agrees "the picture follows the untraced runs' verdict" --no-sample 20 60

has "a recording that lost events is given a buffer size" advice 'lost events.*inlay record -m [0-9]+M'
run diff whole.dat whole.dat
is "with which it loses none" "$status" 0

guest --icount <<'EOF'
for side in base=2000 more=3000; do
	inlay record -q --no-inline -T 'vfs_*' --repeat 3 -o ${side%=*} -- file-workload ${side#*=} \
		>/dev/null || exit
done
EOF
sampled=(--json -k "$KERNEL/vmlinux" --fail-above 25%)
run diff "${sampled[@]}" base more
is "samples judge where there are enough" "$(field 'judged_by["metric"]')" samples
is "more work is no drift" "$status $(field '40 < judged_by["delta_percent"] < 60')" "1 True"
is "and the trace says so" \
	"$(field '[(f["calls_delta"], f["cause"]) for f in functions if f["name"] == "vfs_write"]')" \
	"[(1000, calls)]"
run diff "${sampled[@]}" --normalize vfs_write base more
is "each call costs the same" "$status" 0
run diff "${sampled[@]}" --metric trace base more
is "the traces can still judge" "$status $(field 'judged_by["metric"], drift')" "1 trace, None"

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

annotated_trace >trace

prints "a stack counts its self time, under the task's name" fold trace <<'EOF'
cat;ksys_read_[u];vfs_read 1500
cat;ksys_read_[u];vfs_read;_raw_spin_lock 1000
cat;ksys_read_[u];vfs_read;new_sync_read_[i];_raw_spin_lock 500
cat;ksys_read_[u];vfs_read;new_sync_read_[i];ext2_read 2000
cat;ksys_read_[u];vfs_read;new_sync_read_[i];ext2_read;copy_page.isra.0 3000
sh;vfs_write 1500
sh;vfs_write;copy_page.isra.0 500
EOF
cp out timed
without_added_frames <timed >stripped
prints "without the added frames it is --no-inline" fold --no-inline trace <stripped

prints "--weight=calls counts traced calls" fold --weight=calls --root=none --no-inline trace <<'EOF'
vfs_read 1
vfs_read;_raw_spin_lock 2
vfs_read;ext2_read 1
vfs_read;ext2_read;copy_page.isra.0 1
vfs_write 1
vfs_write;copy_page.isra.0 2
EOF

roots() {
	"$INLAY" fold -q --root="$1" trace | cut -d';' -f1 | uniq | xargs
}
is "--root=task is the name and the ID" "$(roots task)" "cat-10 sh-20"
is "--root=cpu is the CPU" "$(roots cpu)" "cpu0 cpu1"

run fold -o file - <trace
same "standard input can go to a file" file timed
refuses "an unknown weight is refused" "weight" fold --weight=bytes trace
ln -s trace link
for view in fold flame profile 'latency -T vfs_read' 'export --format=callgrind'; do
	read -ra words <<<"$view"
	refuses "$view does not write over its trace" "link is an input" "${words[@]}" -o link trace
done
refuses "nor over standard input" "link is an input" fold -o link - <trace
same "which is as it was" trace <(annotated_trace)
mkdir modules && cp "$INLAY" modules/x.ko && echo packed >y.ko.xz
refuses "nor over a module" "y.ko.xz is an input" fold --modules y.ko.xz -o y.ko.xz trace
refuses "nor over one that a search could find" "x.ko is an ELF file" fold -o modules/x.ko trace
refuses "a full disk is an error" "No space left" fold -o /dev/full trace
echo 'no trace' >junk
refuses "a file that is no trace is refused" "junk" fold -o file junk
same "and the earlier output stays" file timed

prints "a call without an exit has no time, and its callees keep theirs" \
	fold --root=none <(printf '%s\n' ' 0)               |  outer() {' ' 0)   2.000 us    |    inner();') <<'EOF'
outer;inner 2000
EOF

printf '%s\n' '# tracer: function_graph' ' 0) outer() {' ' 0)   inner();' ' 0) }' >untimed
prints "without durations, calls are counted" fold --root=none untimed <<'EOF'
outer 1
outer;inner 1
EOF
has "with a note" err "no durations"

hostile_trace >hostile
prints "no task's name breaks a line" fold hostile <<'EOF'
</text><script>;vfs_read 1000
]]>';vfs_read 1000
a&b";vfs_read 1000
bad\xff_;vfs_read 1000
x_y z 7;vfs_read 1000
EOF

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Folded stacks and flame graphs of real traces.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

need_samples
traces=$SAMPLES/traces
kernel=(-k "$SAMPLES/kernels/A/vmlinux" --modules "$SAMPLES/kernels/A")

fold() {
	"$INLAY" fold -q "$@" 2>err
}

# agrees NAME FILE: with what llvm-symbolizer made of the trace NAME.
agrees() {
	python3 "$ROOT/tests/support/compare_stacks.py" "$traces/$1.txt" "$2" \
		"$traces/expected/$1.calls.folded" >differences 2>&1
}

for expected in "$traces"/expected/*.calls.folded; do
	name=$(basename "$expected" .calls.folded)
	fold "${kernel[@]}" --weight=calls --root=none "$traces/$name.txt" >"$name.calls"
	if agrees "$name" "$name.calls"; then
		pass "$name agrees with llvm-symbolizer: $(cat differences)"
	else
		fail "$name agrees with llvm-symbolizer" "$(cat differences)"
	fi
done

for damage in 's/new_sync_read_\[i\];//' 's/new_sync_read_\[i\];/&wrong_[i];/' \
	's/new_sync_read_\[i\]/new_sync_read_[u]/' '1d'; do
	sed "$damage" vfs-read.calls >damaged
	agrees vfs-read damaged
	has "the comparison notices $damage" differences '^only expected'
done

fold "${kernel[@]}" --weight=calls --root=none "$traces/mix-default-columns.txt" >got
same "the default columns give the same stacks" got mix.calls

while read -r name options; do
	read -ra options <<<"$options"
	fold "${kernel[@]}" "${options[@]}" "$traces/$name.txt" >"$name.folded"
	without_added_frames <"$name.folded" >got
	fold --no-inline "${options[@]}" "$traces/$name.txt" >want
	same "$name ${options[*]}: removing the added frames gives --no-inline" got want
	ok "$name ${options[*]}: the lines are sorted" sort -cu "$name.folded"
done <<'EOF'
vfs-read
every-option --root=task
ext2-module --weight=calls
comments
lost-events
mix-no-retaddr
mix-default-columns
mix --root=cpu --overhead=subtract --irqs=separate --sleep=drop
mix
EOF

"$INLAY" report -q "${kernel[@]}" "$traces/mix.txt" | fold --weight=calls --root=none - >got
same "annotated output reads back to the same call counts" got mix.calls
dd if="$traces/vfs-read.txt" bs=7 status=none | fold "${kernel[@]}" - >got
same "the size of the reads makes no difference" got vfs-read.folded

for overhead in keep subtract; do
	"$INLAY" flame -q "${kernel[@]}" --overhead=$overhead -o mix.svg "$traces/mix.txt"
	svg_frames mix.svg >frames
	is "--overhead=$overhead: flame has the total of fold" \
		"$(sed -En '1s/.*\(([0-9,]+) ns\).*/\1/p' frames | tr -d ,)" \
		"$(fold --no-inline --overhead=$overhead --root=task "$traces/mix.txt" | folded_total)"
done
has "a tooltip has the file and the line" frames ' [a-z_]+\|inlined\|[a-z/_]+\.[ch]:[0-9]+\|'

"$INLAY" flame -q "${kernel[@]}" -o module.svg "$traces/ext2-module.txt"
has "the subtitle has the tracer's share" module.svg 'about [0-9]+% of this time is the tracer'
has "the legend has subsystems" module.svg '>mm</text>'
has "and modules" module.svg '>\[ext2\]</text>'

for stacks in "$SAMPLES"/public-traces/*.folded; do
	[ -f "$stacks" ] || continue
	run flame "$stacks"
	is "$(basename "$stacks") is drawn with its total" \
		"$(svg_frames out | sed -En '1s/.*total: ([0-9,.]+) samples.*/\1/p' | tr -d ,)" \
		"$(awk '{ sum += $NF } END { printf "%.12g", sum }' "$stacks")"
done

done_testing

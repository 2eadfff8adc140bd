#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Binary recordings through the views, and through trace-cmd.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# make_recording FILE SETTING...: leaves the true stacks in FILE.folded, and the loss in FILE.lost.
make_recording() {
	"$BUILD/tests/recordings/make-recording" "$@" stacks=1 2>"$1.lost" |
		awk '{ count[$1]++ } END { for (stack in count) print stack, count[stack] }' |
		sort >"$1.folded"
}

fold() {
	run fold --no-inline --weight=calls "$@"
}

# poke FILE OFFSET BYTES: a copy named "poked".
poke() {
	cp "$1" poked
	printf %b "$3" | dd of=poked bs=1 seek="$2" conv=notrunc status=none
}

make_recording many.dat cpus=128 calls=50000 lifetime=50 pids=10
fold many.dat
same '128 CPUs, with tasks that migrate and pids that come back' out many.dat.folded
make_recording old.part era=2 big-endian=1 32-bit=1 function-stream=1 cpus=2 calls=3000
fold old.part
same 'a .part of an old, 32-bit, big-endian kernel' out old.part.folded

make_recording small.dat cpus=3 calls=3000 function-stream=1
fold - < <(cat small.dat)
same 'from a pipe' out small.dat.folded
run report --no-inline small.dat
has 'a marker is a comment' out '/\* start \*/'

make_recording lossy.dat cpus=3 calls=20000 loss-interval=100
fold --root=none lossy.dat
has 'losses are counted exactly' err " $(cat lossy.dat.lost) events lost\$"
is 'and give no call a false parent' "$(awk '{
	n = split($1, frames, ";")
	for (i = 2; i <= n; i++) {
		step = (substr(frames[i], 2) - 2 * substr(frames[i - 1], 2) + 126) % 64
		wrong += step > 1
	}
} END { print (NR > 100), wrong }' out)" '1 0'

size=$(stat -c %s small.dat)
head -c 3000 small.dat >short.dat
refuses 'a file that is cut in its metadata' 'short.dat: cut short at offset 3000' fold short.dat
head -c $((size / 3)) small.dat >short.dat
fold short.dat
has 'what is cut from the end counts as lost' err ' [1-9][0-9]* events lost$'
head -c -2000 old.part >short.part
fold short.part
has 'an unfinished recording is read, with a warning' err 'short.part: .*did not finish'
head -c 4096 /dev/zero >>short.part
fold short.part
is 'also with zeros at its end, as after a crash' "$status" 0

poke small.dat $((size / 3 / 4096 * 4096 + 8)) '\xff\xff\xff'
fold poked
has 'a damaged page is reported with its place' err "poked: damaged at offset $((size / 3 / 4096 * 4096)):"
has 'and its records count as lost' err ' [1-9][0-9]* events lost$'
refuses 'with --strict it is an error' 'poked: at offset' fold --strict poked
poke small.dat 10 8
refuses 'an unknown version of trace.dat' 'version 8; inlay reads versions 6 and 7' fold poked
poke old.part 12 '\x63'
refuses 'an unknown version of .part' 'version 99 of' fold poked

refuses 'record needs a target' 'what to trace' record
refuses 'record takes no operand' "unexpected 'sync'" record sync
refuses '--repeat needs a command' 'need a command' record --repeat 2 -a
refuses '--repeat needs a count' 'repeat' record --repeat 0 -- true

if ! command -v trace-cmd >/dev/null; then
	skip 'trace-cmd' 'not installed'
	done_testing
	exit
fi

calls=$(awk '{ sum += $2 } END { print sum }' small.dat.folded)
trace-cmd report -R small.dat >out 2>err
is "trace-cmd reads both of inlay's streams" \
	"$(grep -c 'fgraph_retaddr_entry:' out) $(grep -c ' function:' out)" "$calls $calls"
"$BUILD/tests/recordings/make-recording" old.dat from=old.part
trace-cmd report old.dat >out 2>err
has 'and names the functions of another byte order' out 'funcgraph_entry: .* f[0-9]+\(\)'

make_recording plain.dat cpus=3 calls=3000

# Most builds of trace-cmd lack zlib, so to-zlib packs that file.
convert() {
	trace-cmd convert -i plain.dat -o v7.dat --file-version 7 --compression "${1/zlib/none}" &&
		{ [ "$1" != zlib ] || "$ROOT/tests/recordings/to-zlib" v7.dat; }
}

for compression in none zstd zlib; do
	if [ $compression != none ] && ! can_unpack ${compression/zlib/gzip}; then
		skip "version 7, compression $compression" 'inlay was built without it'
		continue
	fi
	if [ $compression = zstd ] && [[ $(trace-cmd list -c) != *zstd* ]]; then
		skip "version 7, compression $compression" 'this trace-cmd cannot write it'
		continue
	fi
	rm -f v7.dat
	convert $compression >/dev/null 2>&1
	fold v7.dat
	same "version 7, compression $compression" out plain.dat.folded
	head -c -5000 v7.dat >short.dat
	fold short.dat
	has 'is read without the table at its end' err '^inlay: [1-9][0-9]{3} calls, .* [1-9][0-9]* events lost$'
done

done_testing

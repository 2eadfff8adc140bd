#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The figures of inlay browse are those of tree, profile and diff.
# shellcheck disable=SC2016,SC2046
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"

recording=$ROOT/tests/recordings/v1.dat.xz
can_unpack xz || skip_all "built without liblzma"

# "CALLS TOTAL SHARE SELF NAME" for each line of the browser, with all its lines unfolded.
unfolded() {
	press E
	settle
	outline | sed -E 's/^(.{35}) [ |`>+-]* /\1 /' | tr -s ' '
}

# printed ARGUMENT...: the same from inlay tree.
printed() {
	"$INLAY" tree -q --all --ascii "$@" | grep -v '^#\|  all$' |
		sed -E 's/^(.{34}).{10} [ |`>-]*/\1 /; s/^/ /' | tr -s ' '
}

# agrees NAME ARGUMENT...
agrees() {
	unfolded | sort >got
	printed "${@:2}" | sort >want
	same "$1" got want
}

browse 250x2500 -G __x64_sys_unlink "$recording"
agrees 'the tree' -G __x64_sys_unlink "$recording"
press i
agrees 'without inlined frames' -G __x64_sys_unlink --no-inline "$recording"
press /filename_unlinkat Enter x /_raw_spin_lock Enter x
agrees 'with hidden functions' -G __x64_sys_unlink --no-inline --hide filename_unlinkat \
	--hide _raw_spin_lock "$recording"
press X i m
agrees 'by calls' -G __x64_sys_unlink --weight=calls "$recording"

browse 250x2500 --root=task --irqs=separate "$recording"
agrees 'with roots, and interrupts apart' --root=task --irqs=separate "$recording"

browse 250x2500 --weight=calls "$recording"
press 2
settle
outline | awk '{ sub(/\[.\]\??$/, ""); print $NF, $2 }' | sort >got
"$INLAY" fold -q --weight=calls --root=none "$recording" | awk '{
	delete seen
	for (i = split($1, frames, ";"); i; i--)
		if (!seen[frames[i]]++)
			total[frames[i]] += $2
} END { for (name in total) { count = total[name]; sub(/_\[.\]$/, "", name); print name, count } }' |
	sort >want
same 'the profile counts a function once in each stack' got want

mkdir base new
for run in 1 2 3; do
	graph $(for _ in {1..20}; do echo 'top{' "same=1$run" 'path{' "slow=1.$run" '}' '}'; done) >base/$run
	graph $(for _ in {1..20}; do echo 'top{' "same=1$run.5" 'path{' "slow=50.$run" '}' added=9 '}'; done) >new/$run
done
run diff --overhead=keep base new
browse 100x24 --overhead=keep base new
shows 'two inputs give the verdict of diff' "^ $(head -n 1 out | sed 's/+/./')$"
becomes 'and their tree, worst first' '' "$(cat <<'EOF2'
    304 us   1.47 ms  +1.17 ms  +1.16 ms  - top
   44.0 us   1.02 ms   +980 us   +980 us  |- path
   24.0 us   1.00 ms   +980 us   +980 us  | >  slow
      0 ns    180 us   +180 us   +180 us  |- added  (new)
    240 us    250 us  +10.0 us            `- same
EOF2
)" outline
goes 'the profile starts with what got slower' 2 '^ +24.0 us +1.00 ms +\+980 us +\+980 us  \+ slow'
has 'as the table of diff does' out '^  slow +\+980 us .* 24.0 us'
goes 'm compares the calls' 'm g' '^ +0 +20 +\+20 .* added'
press 3
shows 'a diff has no single calls' 'no such view'
done_testing

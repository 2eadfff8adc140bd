#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# --where, --first and --time.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# call TIME TASK COUNT RESULT MICROSECONDS MARK: a write, whose one callee is named MARK.
call() {
	printf '%12s |   0) %14s |               |  sys_write() {\n' "$1" "$2"
	printf '%12s |   0) %14s |               |    write(fd=-100, count=%s) {\n' "$1" "$2" "$3"
	printf '%12s |   0) %14s |   0.500 us    |      %s(); /* ret=0x0 */\n' "$1" "$2" "$6"
	printf '%12s |   0) %14s |   %s.000 us   |    } /* write ret=%s */\n' "$1" "$2" "$5" "$4"
	printf '%12s |   0) %14s |   %s.500 us   |  } /* sys_write ret=%s */\n' "$1" "$2" "$5" "$4"
}
{
	call 10.000000 cat-1 0x10 0x10 1 a
	call 10.500000 cat-1 0x2000 -22 3000 b
	call 11.000000 dd-2 0x2000 0x2000 20 c
	call 12.000000 dd-2 0x1 0xffffffe4 2000 d
} >trace

# kept ARGUMENT...: the marks of the calls that stay.
kept() {
	run fold --weight=calls --root=none "$@" trace
	sed -n 's/.*;\(.\) 1$/\1/p' out | paste -sd ''
}

while IFS=: read -r expression want; do
	is "$expression" "$(kept -G write --where "$expression")" "$want"
done <<'EOF'
count > 4096 && ret < 0:b
ret < 0:bd
ret == -EINVAL || ret == -ENOSPC:bd
duration > 2ms:b
duration >= 2ms:bd
duration < 1.5us:a
count & 0x11:ad
fd == -100 && !(count == 1):abc
count == 1 || count == 16 && ret < 0:d
(count == 1 || count == 16) && ret > 0:a
comm ~ "d*" && pid == 2 && cpu == 0:cd
comm != dd:ab
EOF
is "expressions that repeat must all hold" "$(kept -G write --where 'ret < 0 || pid == 2' --where 'count > 1')" bc
has "the summary counts the choice" err 'kept 2 of the 4 outermost calls'
is "without -G, top-level calls are chosen" "$(kept --where 'duration > 2ms')" bd
is "and with -T those that it names" "$(kept -T '?' -T write --where 'count == 1')" d

is "--first" "$(kept -G write --first 2)" ab
is "--first counts what --where keeps" "$(kept -G write --first 1 --where 'pid == 2')" c
is "and not what thresh= takes" "$(kept -G write --first 2 --graph-opts thresh=1000)$(cat out)" "write 2"
run report --error --first 1 trace
is "with --error, --first counts failures" "$(grep -o 'E[A-Z]* starts here' out | xargs)" "EINVAL starts here"
run report --error --json --first 1 trace
is "also in JSON" "$(grep -o '"errno": *"[A-Z]*"' out | tr -d '" ')" errno:EINVAL
endless() {
	while cat trace; do :; done 2>/dev/null
}
is "--first ends an endless stream" \
	"$(endless | timeout 60 "$INLAY" fold -q --weight=calls --root=none -G write --first 9 - | grep 'write 9')" 'write 9'

while read -r window want; do
	is "--time $window" "$(kept -G write --time "$window") $(kept --time "$window")" "$want $want"
done <<'EOF'
10.5,11 bc
10.500001, cd
,10.5 ab
+1,+2 cd
+400ms,11.5 bc
EOF

for view in report tree profile flame 'export --format=callgrind' 'export --format=perfetto'; do
	# shellcheck disable=SC2086
	run $view -G write --where 'count == 1' trace
	has "$view takes --where" err 'kept 1 of the 4 '
done
run latency -T write --where 'ret < 0' trace
has "latency counts only what is kept" out 'count: +2$'

head -n -2 trace >cut-off
run fold -G write --where '!(ret < 0)' cut-off
has "a call that lacks a value is counted, and neither true nor false" err \
	'left out 1 call for want of a value'

{
	echo ' 0)               |  write() {'
	yes ' 0)   0.001 us    |    a(); /* ret=0x0 */' | head -n 100000
	echo ' 0)   200.000 us  |  } /* write ret=-22 */'
} >long
prints "a long call is judged whole" report -q -G write --where 'ret < 0' --graph-opts depth=1 long <<'EOF'
 0)   200.000 us  |  write(); /* ret=-22 */
EOF

refuses "an unknown name" "write has no 'size'" fold -G write --where 'size > 1' trace
has "is refused with those that exist" err 'the names are: fd, count, ret, duration'
refuses "a bad expression gets its position" 'at position 13: expected a name' fold --where 'count > 1 &&' trace
refuses "a duration needs its unit" 'position 12: expected a time' fold --where 'duration > 2' trace
refuses "a window runs forward" "cannot use '2,1' for --time" fold --time 2,1 trace
refuses "--first 0" "cannot use '0' for --first" fold --first 0 trace
refuses "--time needs a time column" 'no time column, which --time needs' fold --time 1,2 long
refuses "arguments must be in the trace" "has no arguments, which 'count' needs" fold -G write --where 'count > 1' long
sed 's| /\*.*||' trace >plain
refuses "and so must results" 'has no return values' fold -G write --where 'ret < 0' plain
echo 'a;b 1' >folded
refuses "folded stacks have no calls to choose" 'cannot be filtered' flame --first 1 folded

if has_fixture; then
	toy=(-k "$BUILD/fixture/vmlinux" -G file_accessed "$BUILD/fixture/trace.txt")
	run fold --weight=calls --root=none --first 1 "${toy[@]}"
	has "--first takes an inlined call" err 'kept 1 of the 1 '
	run tree --all "${toy[@]}"
	nr_calls=$(awk 'NR == 2 { print $1 }' out)
	run fold --where 'ret < 0' "${toy[@]}"
	has "--where says that inlined calls have no result" err "left out $nr_calls inlined call"
else
	skip "inlined calls" "the toy kernel does not run here"
fi

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The call graph of the fixture, and the ways to print it.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

fixture=$BUILD/fixture
need_fixture
report=(report -k "$fixture/vmlinux" --modules "$fixture/demo.ko")

# graph NAME SED_RANGE ARGUMENT... <EXPECTED: those lines, from the duration on.
graph() {
	cat >want
	run "${report[@]}" "${@:3}"
	grep -v '^#' out | sed -n "$2p" | sed 's/^[^|]*|[^|]*| //' >got
	same "$1" got want
}

trace=$fixture/trace.txt with_results=$fixture/trace-retval.txt

graph "frames open above a top-level call, and around its callees" 1,7 -G vfs_read "$trace" <<'END'
              |  sys_read() { /* (untraced) */
              |    ksys_read() { /* (inline) */
              |      vfs_read() {
              |        rw_verify_area() { /* (inline) */
  0.150 us    |          capable();
~ 0.150 us    |        } /* rw_verify_area (inline) */
              |        new_sync_read() { /* (inline) */
END
has "the last line is the summary" <(tail -n 1 err) \
	'^inlay: [0-9]+ calls, [0-9]+ under inlined functions, 0 unresolved, 0 events lost$'
has "it says how the debug info was checked" err 'checked by [0-9]+ symbol sizes only'

graph "-G takes an inlined function; two copies of one stay two frames" 1,7 \
	-G file_accessed --compact "$trace" <<'END'
              |  file_accessed() { /* (inline) */
              |    spin_lock() > raw_spin_lock() { /* (inline) */
  0.150 us    |      _raw_spin_lock();
~ 0.150 us    |    } /* spin_lock > raw_spin_lock (inline) */
              |    spin_lock() > raw_spin_lock() { /* (inline) */
  0.150 us    |      _raw_spin_lock();
~ 0.150 us    |    } /* spin_lock > raw_spin_lock (inline) */
END

graph "--hide removes added frames, and a frame's time is its calls'" 1,6 \
	-G file_accessed --hide 'spin_*' --hide raw_spin_lock "$trace" <<'END'
              |  file_accessed() { /* (inline) */
  0.150 us    |    _raw_spin_lock();
  0.150 us    |    _raw_spin_lock();
  0.150 us    |    _raw_spin_unlock();
  0.150 us    |    _raw_spin_unlock();
~ 0.600 us    |  } /* file_accessed (inline) */
END

line_of() {
	echo "$1:$(grep -n -m 1 -F -- "$2" "$ROOT/tests/fixture/linux/$1" | cut -d: -f1)"
}

run "${report[@]}" --srcline "$trace"
has "--srcline names the line of the call" out "fdget\(\); /\* at $(line_of fs/read_write.c '= fdget(') \*/$"

run "${report[@]}" --error=EBADF "$with_results"
is "--error=EBADF prints the one call that failed so" "$(grep -c '^# task: demo-42$' out)" 1
has "an error that no callee returned is placed after the last call" out \
	"\} /\* sys_read ret=-EBADF \*/ /\* error: EBADF starts here; its last call was fdget at $(line_of fs/read_write.c '= fdget(') \*/"
has "a pointer has its type" out 'fdget\(\); /\* ret=NULL \*/'

run "${report[@]}" --error=-2 "$with_results"
has "else the deepest call that returned it is marked" out '\} /\* lookup_name.*error: ENOENT starts here'
is "and only that" "$(grep -c error: out)" 1
has "a bool is cut to its width" out 'capable\(\); /\* ret=true \*/'

printf ' 0) %s\n' '              |  open() {' '  1.000 us    |    look_up(); /* ret=-2 */' \
	'  1.000 us    |    walk(); /* ret=-2 */' '  3.000 us    |  } /* open ret=-2 */' >handed.txt
run report --error handed.txt
has "of neighbours that return one error, the first is its origin" out 'look_up.*error: ENOENT starts here'

run report --error --graph-opts depth=1 handed.txt
has "an origin that is left out is named at its caller" out \
	'open\(\);.*error: ENOENT starts below what is shown, in look_up \*/'
run report --error --graph-opts thresh=5 handed.txt
has "a failed call that is left out is counted" err 'leaves out 1 top-level call that failed'
lacks "and not denied" err 'no top-level call failed'

run "${report[@]}" --error "$with_results"
is "--error takes any errno" "$(grep -o 'error: E[A-Z]*' out | sort -u | xargs)" \
	"error: EBADF error: EINVAL error: ENOENT"
lacks "a void function has no return value" out '(fput|_raw_spin_lock\(\);) .*ret='
refuses "--error names the missing option" 'CONFIG_FUNCTION_GRAPH_RETVAL.*funcgraph-retval' \
	"${report[@]}" --error "$trace"
refuses "and takes only real errors" "cannot use 'ENOTHING'" "${report[@]}" --error=ENOTHING "$trace"

printf '%s\n' 'wrapper() { /* (inline) */' '  fails(); /* ret=-2 */' '  cleans_up(); /* ret=0x0 */' \
	'} /* wrapper (inline) */' 'wrapper() { /* (inline) */' '  cleans_up(); /* ret=0x0 */' \
	'} /* wrapper (inline) */' | sed 's/^/ 0)   1.000 us    |  /' |
	sed '1i\ 0)               |  top() {' | sed '2,$s/|  /|    /; /{ \/\*/s/1.000 us/        /' >inlined.txt
run report --error -G wrapper inlined.txt
is "an inlined root is printed if any call in it failed" \
	"$(grep -c 'wrapper() {' out) $(grep -c 'fails.*ENOENT starts here' out)" "1 1"
has "inlay's own output gets a remedy that works" err 'use the original trace'

awk 'BEGIN { name = sprintf("f%0400d", 0); print " 0)               |  long_one() {"
	for (i = 0; i < 100000; i++) print " 0)   1.000 us    |    " name "(); /* ret=0x0 */"
	print " 0)   9.000 us    |  } /* long_one ret=-5 */" }' >endless.txt
run report --error endless.txt
dropped=$(sed -n 's/.*long_one is too long to keep: its first \([0-9]*\) lines.*/\1/p' err)
is "--error keeps the end of a very long call, and counts the rest" \
	"$(sed -n 3p out) $((${dropped:-0} + $(grep -c '|' out))) $(grep -c 'EIO starts here' out)" "... 100002 1"

run "${report[@]}" "$with_results"
has "text keeps its own return values" out 'fdget\(\); /\* ret=0x0 \*/$'
lacks "and loses its return addresses" out '<-'

run "${report[@]}" --color=always "$trace"
has "--color marks inlined frames" out $'\033\\[36mksys_read\\(\\) \\{'
run "${report[@]}" "$trace"
lacks "a file gets no colour" out $'\033'

on_terminal() {
	script -qec "$(printf '%q ' "$@")" /dev/null </dev/null >out
}
if command -v script >/dev/null; then
	on_terminal env TERM=xterm PAGER='sed s/^/paged:/' "$INLAY" "${report[@]}" "$trace"
	has "a terminal gets colour and a pager" out $'^paged:.*\033\\[36mksys_read'
	on_terminal env TERM=xterm NO_COLOR=1 PAGER='sed s/^/paged:/' "$INLAY" "${report[@]}" --no-pager "$trace"
	lacks "unless NO_COLOR and --no-pager say otherwise" out $'paged:|\033\\[3'
	on_terminal env PAGER=no-such-pager "$INLAY" "${report[@]}" "$trace"
	is "a pager that cannot be run is an error" "$? $(grep -c 'cannot run the pager' out)" "2 1"
	# shellcheck disable=SC2016
	on_terminal env --default-signal=INT \
		PAGER='read -r _; kill -INT $PPID; cat >/dev/null; sleep 0.2; kill -0 $PPID && touch waited' \
		"$INLAY" "${report[@]}" "$trace"
	ok "Ctrl-C waits for the pager" test -e waited
else
	skip "a terminal gets colour and a pager" "script is not installed"
fi

printf '%s\n' ' 0)   one-1   |               |  a() {' ' 1)   two-2   |   1.000 us    |  b();' \
	' 0)   one-1   |   3.000 us    |  }' >tasks.txt
prints "--per-task prints each task in one piece" report --per-task tasks.txt <<'END'

# task: one-1
 0)   one-1   |               |  a() {
 0)   one-1   |   3.000 us    |  }

# task: two-2
 1)   two-2   |   1.000 us    |  b();
END
prints "--comm takes tasks by name" report --comm 'tw?' tasks.txt <<<' 1)   two-2   |   1.000 us    |  b();'

# The writer waits for the first line to come out before it ends the stream.
mkfifo seen
{ head -n 1 tasks.txt && timeout 20 cat seen >/dev/null && touch shown; } |
	"$INLAY" report -q - | { head -n 1 >first && timeout 20 sh -c 'echo >seen'; }
ok "a stream is shown as it comes, open calls too" test -s first -a -e shown

"$INLAY" "${report[@]}" "$trace" >/dev/full 2>err
is "a full disk is an error" "$? $(grep -c 'No space left' err)" "2 1"
for _ in {1..200}; do cat "$trace"; done >long.txt
"$INLAY" "${report[@]}" long.txt 2>err | head -n 1 >/dev/null
is "a reader that has seen enough is none" "${PIPESTATUS[0]}" 0

done_testing

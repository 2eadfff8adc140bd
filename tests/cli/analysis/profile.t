#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

cat >trace <<'EOF'
 0)    cat-10      |               |  walk() {
 0)    cat-10      |               |    lock() { /* (inline) */
 0)    cat-10      |   1.000 us    |      raw_lock();
 0)    cat-10      | ~ 1.000 us    |    } /* lock (inline) */
 0)    cat-10      |               |    walk() {
 0)    cat-10      |   2.000 us    |      raw_lock();
 0)    cat-10      |   5.000 us    |    } /* walk */
 0)    cat-10      | + 10.000 us   |  } /* walk */
 1)     ls-11      |               |  list [ext2]() {
 1)     ls-11      |               |    lock() { /* (inline) */
 1)     ls-11      |   8.000 us    |      raw_lock();
 1)     ls-11      | ~ 8.000 us    |    } /* lock (inline) */
 1)     ls-11      | + 20.000 us   |  } /* list [ext2] */
 1)     ls-11      |               |  do_exit() {
 1)     ls-11      |   0.500 us    |    raw_lock();
EOF

# rows EXPRESSION ARGUMENT...: a Python expression for each row r of the JSON, on one line.
rows() {
	run profile --json "${@:2}"
	python3 -c "import json; print(*($1 for r in json.load(open('out'))['functions']))"
}

prints "recursion counts once, and copies of an inlined function are one row" profile trace <<'EOF'
# Calls  Self (us)  Total (us)  Mean (us)  p50 (us)  p99 (us)  Max (us)  Function
      1     12.000      20.000     20.000    20.000    20.000    20.000  list [ext2]
      4     11.500      11.500      2.875     1.004     8.000     8.000  raw_lock
      2      7.000      10.000      7.500     5.000    10.000    10.000  walk
      2          -      ~9.000     ~4.500    ~1.000    ~8.000    ~8.000  lock (inline)
      1      0.000       0.500          -         -         -         -  do_exit (1 without exit)
# ~ marks a lower bound: the sum of the traced calls under a frame
EOF

while read -r key want; do
	is "--sort $key" "$(rows 'r["name"]' --sort "$key" trace)" "$want"
done <<'EOF'
total list raw_lock walk lock do_exit
self list raw_lock walk do_exit lock
avg list walk lock raw_lock do_exit
p50 list walk raw_lock lock do_exit
p99 list walk lock raw_lock do_exit
max list walk lock raw_lock do_exit
count raw_lock lock walk do_exit list
name do_exit list lock raw_lock walk
EOF

is "JSON has the fields of each row" \
	"$(rows '[r[k] for k in ("name", "inlined", "calls", "self_ns", "total_ns", "mean_ns")]' \
		-G lock trace)" \
	"['lock', True, 2, 0, 9000, 4500] ['raw_lock', False, 2, 9000, 9000, 4500]"
has "JSON has a version" out '^  "version": 1,$'
is "a call without an exit has no duration" \
	"$(rows '(r["unfinished"], r["max_ns"])' -T do_exit trace)" "(1, None)"

prints "--by task" profile --by task trace <<'EOF'
# Calls  Self (us)  Total (us)  Mean (us)  p50 (us)  p99 (us)  Max (us)  Task
      4     20.500      20.500      9.500     8.032    20.000    20.000  ls-11 (1 without exit)
      4     10.000      10.000      4.500     2.008    10.000    10.000  cat-10
EOF

prints "--callers names each caller, and the host of an inlined one" \
	profile --callers raw_lock trace <<'EOF'
# Calls  Self (us)  Total (us)  Mean (us)  p50 (us)  p99 (us)  Max (us)  Caller -> Function
      1      8.000       8.000      8.000     8.000     8.000     8.000  lock (inline in list) -> raw_lock
      1      2.000       2.000      2.000     2.000     2.000     2.000  walk -> raw_lock
      1      1.000       1.000      1.000     1.000     1.000     1.000  lock (inline in walk) -> raw_lock
      1      0.500       0.500      0.500     0.500     0.500     0.500  do_exit -> raw_lock
EOF
is "--callers takes an inlined function" \
	"$(rows '(r["name"], r["callee"]["inlined"], r["total_ns"])' --callers lock trace)" \
	"('list', True, 8000) ('walk', True, 1000)"
is "a call at the top has an unknown caller" "$(rows 'r["name"]' --callers walk trace)" \
	"[unknown] walk"
run profile --callers nothing trace
has "--callers says when there is no such call" err 'no call of nothing'

prints "a trace without durations gives calls alone" profile <(printf ' 0) %s\n' \
	'outer() {' '  leaf();' '  leaf();' '}') <<'EOF'
# Calls  Function
      2  leaf
      1  outer
EOF
has "and says so" err 'no durations'

refuses "an unknown key is refused" 'total\|self' profile --sort size trace
refuses "--by file needs debug info" 'needs debug info' profile --by file trace
refuses "--callers by task is refused" 'use -G' profile --callers walk --by task trace
refuses "a full disk is an error" 'No space left' profile -o /dev/full trace

done_testing

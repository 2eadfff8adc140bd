#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# leaves DURATION...: a call of f for each.
leaves() {
	printf ' 0)   %s us    |  f();\n' "$@"
}

# counts ARGUMENT...: the rows that are not empty, as "LABEL=COUNT".
counts() {
	run latency --hide-empty "$@"
	awk -F'|' '/^ .*\|/ { gsub(/ /, ""); printf "%s%s=%s", gap, $1, $2; gap = " " }' out
}

leaves 0.999 1.000 1.999 2.000 5.000 5.500 1024.000 2000000 >trace
prints "the layout is perf's, and 5 us lies between 4 and 8" latency -T f trace <<'EOF'
#   DURATION     |      COUNT | GRAPH                                          |
     0 -    1 us |          1 | #####                                          |
     1 -    2 us |          2 | ###########                                    |
     2 -    4 us |          1 | #####                                          |
     4 -    8 us |          2 | ###########                                    |
     8 -   16 us |          0 |                                                |
    16 -   32 us |          0 |                                                |
    32 -   64 us |          0 |                                                |
    64 -  128 us |          0 |                                                |
   128 -  256 us |          0 |                                                |
   256 -  512 us |          0 |                                                |
   512 - 1024 us |          0 |                                                |
     1 -    2 ms |          1 | #####                                          |
     2 -    4 ms |          0 |                                                |
     4 -    8 ms |          0 |                                                |
     8 -   16 ms |          0 |                                                |
    16 -   32 ms |          0 |                                                |
    32 -   64 ms |          0 |                                                |
    64 -  128 ms |          0 |                                                |
   128 -  256 ms |          0 |                                                |
   256 -  512 ms |          0 |                                                |
   512 - 1024 ms |          0 |                                                |
     1 - ...  s  |          1 | #####                                          |

# statistics  (in usec)
  total time:              2001040
    avg time:               250130
    max time:              2000000
    min time:                    0
       count:                    8
EOF

is "-n counts nanoseconds" "$(counts -n -T f trace)" \
	"512-1024ns=2 1-2us=2 4-8us=2 512-1024us=1 1-...ms=1"
has "so do its statistics" out 'min time: +999$'
is "linear buckets start at one range, and end 20 later" "$(counts --bucket-range 2 -T f trace)" \
	"0-2us=3 2-4us=1 4-6us=2 42-...us=2"
is "the last linear bucket ends at the maximum" \
	"$(counts --bucket-range 3 --min-latency 1 --max-latency 5 -T f trace)" \
	"0-1us=1 1-4us=3 5-...us=4"
is "linear buckets from 1000 up take the next unit" "$(counts -n --bucket-range 500 -T f trace)" \
	"500-1000ns=1 1.00-1.50us=1 1.50-2.00us=1 2.00-2.50us=1 5.00-5.50us=1 5.50-6.00us=1 10.50-...us=2"
is "narrow buckets get another decimal" \
	"$(counts -n --bucket-range 1 --min-latency 1999 --max-latency 2001 -T f trace)" \
	"0-1999ns=2 1.999-2.000us=1 2.000-2.001us=1 2.001-...us=4"

cat >graph <<'EOF'
    5.000000 |   0)    cat-10      |               |  caller() {
    5.000001 |   0)    cat-10      |               |    f() {
    5.000002 |   0)    cat-10      |   2.000 us    |      f.part.0();
    5.000004 |   0)    cat-10      |   3.000 us    |    } /* f */
    5.000005 |   0)    cat-10      |               |    f() { /* (inline) */
    5.000005 |   0)    cat-10      | + 90.000 us   |      other();
    5.000005 |   0)    cat-10      | ~ 90.000 us   |    } /* f (inline) */
    5.000100 |   0)    cat-10      |               |    f.isra.0() {
    5.000101 |   0)    cat-10      |               |      lock() { /* (inline) */
    5.000101 |   0)    cat-10      | + 38.000 us   |        raw_lock();
    5.000101 |   0)    cat-10      | ~ 38.000 us   |      } /* lock (inline) */
    5.000140 |   0)    cat-10      | + 40.000 us   |    } /* f.isra.0 */
    5.000150 |   0)    cat-10      | ! 150.000 us  |  } /* caller */
    5.000200 |   1)     ls-11      |   9.000 us    |  f();
    5.000300 |   1)     ls-11      |               |  f() {
EOF
is "clones count, but not a function's own part, an inlined copy or an unfinished call" \
	"$(counts -T f graph)" "2-4us=1 8-16us=1 32-64us=1"
has "inlined copies are mentioned" err 'f .*inlined.*not counted'
has "so are calls without an exit" err '1 call .*no exit'
is "the filters apply" "$(counts -T f --comm ls graph)" "8-16us=1"
is "-G narrows to the calls under a function" "$(counts -T f -G caller graph)" "2-4us=1 32-64us=1"

run latency -T f --slowest 2 graph
sed -n '/^# slowest/,$p' out >got
cat >want <<'EOF'
# slowest 1 of 2: 40.000 us, at 5.000100, CPU 0, task cat-10
    5.000100 |   0)    cat-10      |               |  f.isra.0() {
    5.000101 |   0)    cat-10      |               |    lock() { /* (inline) */
    5.000101 |   0)    cat-10      | + 38.000 us   |      raw_lock();
    5.000101 |   0)    cat-10      | ~ 38.000 us   |    } /* lock (inline) */
    5.000140 |   0)    cat-10      | + 40.000 us   |  } /* f.isra.0 */

# slowest 2 of 2: 9.000 us, at 5.000200, CPU 1, task ls-11
    5.000200 |   1)     ls-11      |   9.000 us    |  f();
EOF
same "--slowest prints the graphs, slowest first" got want
has "and still counts every call" out 'count: +3$'
run latency -T f --slowest 1000 graph
is "it takes more than there are" "$(grep -c '^# slowest' out)" 3

awk 'BEGIN { for (i = 1; i <= 5000; i++) print i * 7919 % 5003 ".000" }' >durations
# shellcheck disable=SC2046
leaves $(cat durations) >many
run latency -T f --slowest 50 many
awk '/^# slowest/ { print $6 }' out >got
sort -rn durations | head -n 50 >want
same "the 50 slowest of 5000 calls are the right ones" got want

prints "without a call there is no data" latency -T missing trace <<<'No data found'
has "and a warning" err 'no call of missing'
refuses "a function that is only inlined is explained" 'lock.*inlined' latency -T lock graph
refuses "a trace without durations is refused" 'no durations' latency -T f <(echo ' 0) f();')
refuses "--slowest takes no -G" 'no -G' latency -T f --slowest 1 -G caller graph
refuses "-T is required" '-T' latency trace
refuses "a minimum needs a range" 'bucket-range' latency -T f --min-latency 3 trace
refuses "a maximum must be above the minimum" 'max-latency' \
	latency -T f --bucket-range 5 --max-latency 5 trace
refuses "too many buckets are refused" 'buckets' \
	latency -T f --bucket-range 1 --max-latency 18446744073709551615 trace

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

# slices ARGUMENT...: "TRACK NAME START LENGTH" for each slice of the timeline.
slices() {
	quietly export --format=perfetto "$@" | python3 -c '
import json, sys
events = json.load(sys.stdin)["traceEvents"]
tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
for e in events:
    if e["ph"] == "X":
        print(tracks[e["tid"]], e["name"], "%.3f %.3f" % (e["ts"], e["dur"]), sep="|")'
}

cat >trace <<'EOF'
    1.000000 |   0)    cat-10      |               |  outer() {
    1.000002 |   0)    cat-10      |               |    wrap() { /* (inline) */
    1.000002 |   0)    cat-10      |   1.500 us    |      first();
    1.000003 |   0)    cat-10      |   0.250 us    |      second();
    1.000006 |   0)    cat-10      |   1.000 us    |      third [ext2]();
    1.000006 |   0)    cat-10      | ~ 2.750 us    |    } /* wrap (inline) */
    1.000008 |   0)    cat-10      |   8.000 us    |  } /* outer */
    1.000009 |   0)    <idle>-0    |   1.000 us    |  nap();
    1.000009 |   1)    <idle>-0    |   2.000 us    |  nap();
    1.000020 |   0)    cat-10      |               |  do_exit() {
    1.000025 |   0)    cat-10      |   1.000 us    |    first();
    1.000030 |   1)    kswapd-11   |               |  loop() {
    1.000035 |   1)    kswapd-11   |   1.000 us    |    first();
    2.000000 |   1)    kswapd-11   |   1.000 us    |    second();
EOF

sort >want <<'EOF'
cat|outer|1000000.000 8.000
cat|wrap (inline)|1000002.000 5.000
cat|first|1000002.000 1.500
cat|second|1000003.500 0.250
cat|third [ext2]|1000006.000 1.000
<idle> on CPU 0|nap|1000009.000 1.000
<idle> on CPU 1|nap|1000009.000 2.000
cat|do_exit|1000020.000 1.000
cat|first|1000020.000 1.000
kswapd|loop|1000030.000 999971.000
kswapd|first|1000035.000 1.000
kswapd|second|2000000.000 1.000
EOF
slices trace | sort >got
same "a track for each task, with slices at the times of the trace" got want

cat >delayed <<'EOF'
    1.000000 |   0)               |  outer() {
    1.000042 |   0) + 41.000 us   |    stalled();
    1.000043 |   0)   1.000 us    |    next();
    1.000046 |   0)   1.000 us    |      __sysvec_apic_timer_interrupt();
    1.000056 |   0) + 11.000 us   |    interrupted();
    1.000100 |   0) ! 100.000 us  |  } /* outer */
EOF
is "a delay in an entry hook moves no later call" "$(slices delayed | cut -d'|' -f2,3 | xargs)" \
	"outer|1000000.000 100.000 stalled|1000002.000 41.000 next|1000043.000 1.000 $(
	)interrupted|1000046.000 11.000 __sysvec_apic_timer_interrupt|1000046.000 1.000"

cut -d'|' -f2- trace | grep cat-10 >untimed
is "without a time column, calls lie end to end" "$(slices untimed | cut -d'|' -f3 | xargs)" \
	"0.000 8.000 0.000 2.750 0.000 1.500 1.500 0.250 1.750 1.000 8.000 1.000 8.000 1.000"
has "and that is said" err 'no time column'

printf ' 0) %s\n' 'outer() {' '  leaf();' '  leaf();' '}' >bare
is "without durations, each call takes a microsecond" "$(slices bare | cut -d'|' -f3 | xargs)" \
	"0.000 3.000 0.000 1.000 1.000 1.000"
run export --format=callgrind bare
has "and callgrind has only calls" out '^events: Calls$'
run export --format=callgrind --weight=calls trace
has "--weight chooses callgrind's first event" out '^events: Calls ns$'
is "a timeline of no calls is still JSON" "$(slices --comm nobody trace && echo read)" read

printf '%s\n' ' 0)   1.000 us    |  before();' 'CPU:0 [LOST 7 EVENTS]' \
	' 0)   1.000 us    |  after();' >lossy
for format in perfetto callgrind pprof; do
	quietly export --format=$format lossy | gzip -dcf >got
	has "$format says in the file that events were lost" got '7 events lost'
done

if command -v go >/dev/null && go tool -n pprof >/dev/null 2>&1; then
	quietly export --format=pprof -o profile.pb.gz trace
	go tool pprof -top -unit=ns profile.pb.gz >got 2>&1
	has "pprof opens the profile, and has the total" got 'of 14000ns total'
	has "it knows the inlined function" got ' 2750ns +[0-9.]+% +wrap \(inline\)$'
else
	skip "pprof opens the profile" "go tool pprof not found"
fi

python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$INLAY" export --format=pprof trace \
	</dev/null >got
has "pprof's format is refused on a terminal" got 'binary.*terminal'
refuses "a format is required" 'perfetto, callgrind or pprof' export trace
refuses "a timeline has no roots" 'no stacks' export --format=perfetto --root=cpu trace

echo earlier >kept
for format in perfetto callgrind pprof; do
	refuses "$format: a full disk is an error" 'No space left' \
		export --format=$format -o /dev/full trace
	run export --format=$format --strict -o kept <(cat trace - <<<'not a line' && cat trace)
	is "$format: a failed run keeps the earlier file" "$status $(cat kept*)" "2 earlier"
done

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every view gives the same totals as fold, for a trace of many tasks.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

python3 "$ROOT/tests/support/many-tasks.py" >trace

totals_agree "as traced" trace
same "perfetto's slices give each stack's time" slices folded
has "the trace has inlined frames and recursion" folded '(func[0-9]+);.*inlined._\[i\];\1'
has "profile states the tracer's share" <("$INLAY" profile trace 2>&1) "[0-9]+% .* tracer's own"
as_traced=$total

quietly fold --root=task trace | sed 's/;.* / /' | merge_lines >want
quietly profile --by task --json trace | refold profile | cut -d' ' -f1,3 >got
same "profile has each task's time" got want
is "perfetto has a track for each" "$(grep -c thread_name timeline.json)" "$(wc -l <want)"
is "there are 40 tasks" "$(wc -l <want)" 40
is "the sites have the total" \
	"$(quietly profile --by site --json trace | refold profile | cut -d' ' -f2 | folded_total)" \
	"$total"

if command -v callgrind_annotate >/dev/null; then
	annotate callgrind.out --show=ns --inclusive=yes | grep -v -e "'" -e '^\[' >got
	cut -d' ' -f1,3 sums | sort >want
	same "callgrind has each function's total time, with recursion counted once" got want
else
	skip "callgrind has each function's total time" "callgrind_annotate not found"
fi

if have_protoc; then
	quietly export --format=pprof --root=task trace | decode_pprof | refold pprof calls >got
	quietly fold --root=task --weight=calls trace >want
	same "pprof has each task's calls" got want
else
	skip "pprof has each task's calls" "protoc or profile.proto not found"
fi

totals_agree "true times" --overhead=subtract --irqs=drop --sleep=drop trace
lacks "no call is left with negative time" timeline.json '_ns": -'
same "perfetto's slices give each stack's true time" slices folded
ok "the true times are shorter" [ "$total" -lt "$((as_traced / 2))" ]

totals_agree "interrupts apart" --irqs=separate trace
same "perfetto has interrupts as stacks of their own" slices folded
has "their tracks are named" timeline.json '"name": "job[0-9] \[irq\]"'

totals_agree "filtered" -G func1 --hide func2 --sleep=only --comm 'job[0-5]' trace

"$BUILD/tests/recordings/make-recording" many.dat cpus=8 calls=3000 lifetime=50 pids=40 2>nr_lost
totals_agree "a trace.dat with short-lived tasks" many.dat
quietly fold --root=none --weight=calls many.dat >folded
name=$(sed -n '1s/[; ].*//p' folded)
is "latency has the calls that fold has" \
	"$(quietly latency -T "$name" many.dat | sed -n 's/^ *count: *//p')" \
	"$(grep -E "(^|;)$name " folded | folded_total)"

done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay catch finds planted stalls, and the hunt in the manual works. tests/trials/catch counts how
# often the cause is also the longest part, which a busy host can change.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

causes='lock realtime chain disk timer softirq loop'

# hunt PROMPT: the commands of the manual that follow it, as steps.
hunt() {
	sed -n "s/^    [$1] \\(inlay .*\\)/\\1/p" "$ROOT/Documentation/spikes.rst" |
		awk '{ print "step hunt" NR, $0 }'
}

# json STEP EXPRESSION: evaluates it with the step's document as d.
json() {
	python3 -c "import json; d = json.load(open('$1.out')); print($2)"
}

guest --cpus 1 --slow-disk < <(
	echo "causes='$causes'"
	cat <<'END'
ifconfig lo up
ln -s /kernel/vmlinux .
quick='--no-inline -T vfs_write'
step first inlay catch $quick --above 1s -- true
settings >before.settings

step causes inlay catch -k vmlinux -T vfs_write --above 10ms --count 9999 --json -o causes.dat -- \
	sh -c 'for cause; do stall-workload $cause >$cause.stall; done' sh $causes
step inlined inlay catch -k vmlinux -T new_sync_write --above 1ms
step storm inlay catch $quick --above 500us --json -- stall-workload storm 200
step percentile inlay catch $quick --above p99.9 --json -- stall-workload timer
step count inlay catch $quick --above 500us --count 3 --json -- stall-workload storm 1000000

# A task that is no child of inlay, with a name that would be code to a shell.
announce stuck
mkfifo /tmp/fifo
name='$(>hacked)"'
inlay catch $quick --above 10ms --comm '*hack*' \
	--exec 'echo "$INLAY_OUTCOME $INLAY_STATE $INLAY_COMM" >>hooked' >stuck.out 2>stuck.err &
inlay=$!
await grep -q watching stuck.err
sh -c 'printf %s "$1" >/proc/$$/comm; while :; do printf %4000s; done 1<>/tmp/fifo' sh "$name" &
writer=$!
await grep -qs '^stuck blocked' hooked
cp stuck.out stuck.early
kill -TERM $inlay
finish stuck
kill $writer
settings >stopped.settings

start killed catch $quick --above 1s
kill -KILL $inlay
await is_gone "$(recorder)"
settings >killed.settings
start both catch $quick --above 1s
kill_both
ls $TRACING/instances >both.instances
step reset inlay reset
settings >reset.settings
END
	hunt '#'
	echo 'rm vmlinux'
)

exited "a watch ends with its command" causes 0
for cause in $causes; do
	if said=$("$ROOT/tests/support/stalls.py" any "$cause" causes.out "$cause.stall" 2>&1); then
		pass "$cause: the cause and the culprit are named"
	else
		fail "$cause: the cause and the culprit are named" "$said"
	fi
done
run catch --json causes.dat
same "the file gives the same without vmlinux" out causes.out
run catch --json --above 1000s causes.dat
has "options choose among its spikes" err 'leave out [0-9]+ spikes'
if have trace-cmd; then
	trace-cmd report causes.dat >events 2>&1
	has "trace-cmd reads the events around a spike" events 'sched_switch: +db:[0-9]+ .* ==> '
else
	skip "trace-cmd reads the events around a spike" "trace-cmd is not installed"
fi
head -c -100 causes.dat >cut.dat
run catch cut.dat
has "a file that is cut is said to be" err 'cut short, so spikes may be missing'

refused "an inlined function is refused, with its hosts" inlined 'holds it: .*vfs_write'
is "a storm is rationed, and all of it is counted" "$(json storm "d['unexplained'] > 50,
	d['slow_calls'] - len(d['spikes']) - d['unexplained'] - d['delayed_by_inlay']")" "True 0"
is "a percentile is learnt, and the stall lies above it" "$(json percentile "d['above_ns'] > 0,
	any('process_timeout' in s['conclusion'] for s in d['spikes'])")" "True True"
is "--count ends the watch" "$(json count "len(d['spikes'])")" 3

has "a call is reported while it is stuck" stuck.early 'is stuck, so far for .* blocked in .*pipe_write'
has "and again at the end" stuck.out 'had not returned after'
exited "a signal ends a watch in order" stuck 0
# shellcheck disable=SC2016
has "--exec gets the facts as text" hooked '^stuck blocked \$\(>hacked\)"$'
ok "and runs none of it" test ! -e hacked

for ending in stopped killed reset; do
	same "tracefs is as it was: $ending" $ending.settings before.settings
done
has "reset had something to undo" both.instances sched

has "the hunt: the histogram has all calls" hunt1.out 'count: +300[0-9]'
has "the hunt: the lock's holder" hunt2.out '^held by backup-[0-9]+'
has "the hunt: the end of the chain" hunt3.err '^blame source$'
step() {
	"$INLAY" "${@:3}" >"$1.out" 2>"$1.err"
	is "the hunt: ${*:2}" $? 0
}
cp hunt2.out live.out
eval "$(hunt '$')"
same "the hunt: the file reads as the watch did" hunt1.out live.out

done_testing

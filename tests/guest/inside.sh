# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What every script of a guest test starts with.

TRACING=/sys/kernel/tracing

# The log shows how far a guest has come that does not finish.
announce() {
	local uptime
	read -r uptime _ </proc/uptime
	echo "$uptime: $1" | tee /dev/console
}

# step NAME COMMAND...: leaves NAME.out, NAME.err and NAME.status.
step() {
	local name=$1
	shift
	announce "$name"
	"$@" >"$name.out" 2>"$name.err"
	echo $? >"$name.status"
}

# await COMMAND...: until it succeeds. The guest's time limit catches one that never does.
await() {
	until "$@"; do
		usleep 50000
	done
}

# Every setting of tracefs, and what it has hooked and recorded.
settings() (
	cd $TRACING || exit
	{
		grep '' buffer_percent buffer_*size_kb per_cpu/*/buffer_size_kb current_tracer \
			enabled_functions max_graph_depth options/* set_* trace_clock tracing_cpumask \
			tracing_on tracing_thresh events/sched/sched_switch/filter dynamic_events
		grep -h '^entries' per_cpu/*/stats
		grep '' /proc/sys/kernel/kptr_restrict /proc/mounts
		ls instances
	} 2>/dev/null | sort
)

# start NAME ARGUMENT...: runs inlay in the background, until its workload has begun. Sets $inlay.
start() {
	local name=$1
	shift
	announce "$name"
	rm -f /tmp/begun
	setsid inlay "$@" -- sh -c 'echo $$ >/tmp/begun; exec sleep 1000' >"$name.out" 2>"$name.err" &
	inlay=$!
	await test -s /tmp/begun
}

# finish NAME: waits for that inlay.
finish() {
	wait "$inlay"
	echo $? >"$1.status"
}

# The process that does the tracing for it.
recorder() {
	awk '/^PPid/ { print $2 }' "/proc/$(cat /tmp/begun)/status"
}

# A process keeps its files and locks until its last thread has ended.
is_gone() (
	set +f
	! grep -qs '^State:.[^Z]' "/proc/$1"/task/*/status
)

# Kills that inlay and its recorder, and lets neither of the two notice. Sets $recorder.
kill_both() {
	recorder=$(recorder)
	kill -STOP "$inlay"
	kill -KILL "$recorder" "$inlay"
	wait "$inlay"
	await is_gone "$recorder"
}

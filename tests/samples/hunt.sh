# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Records hunt/ in a guest whose time counts instructions. Follows tracing.sh.

# Leaves out the program's start and end, which its own figure for the time leaves out too.
only_rounds() {
	awk '/\|  __x64_sys_openat\(/ { started = 1 }
		started { lines[++count] = $0 }
		/\|  } \/\* __x64_sys_unlink / { last = count }
		END { for (i = 1; i <= last; i++) print lines[i] }'
}

# record_series DIRECTORY
record_series() {
	mkdir "$1"
	for run in 1 2 3; do
		trace file-workload 20
		read_trace | only_rounds >"$1/run$run.txt"
	done
}

slow_site=/sys/module/kernel/parameters/slow_site
file-workload 20 >/dev/null
if [ -e $slow_site ]; then
	record_series B
	echo 1 >$slow_site
	record_series B-slow
else
	record_series A
	echo nop >"$TRACING/current_tracer"
	for _ in 1 2 3; do file-workload 20; done | sort -n | sed -n 2p >A.untraced_ns
fi

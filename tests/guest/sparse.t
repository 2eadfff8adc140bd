#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# On a mostly idle machine, disk and memory follow what is recorded.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 4 <<'SCRIPT'
few='--no-inline -T vfs_mkdir'

# One call on each CPU in each round, and each round in a read of its own.
cat >/tmp/trickle <<'END'
for round in $(seq 12); do
	for cpu in 0 1 2 3; do taskset -c $cpu mkdir /tmp/$round.$cpu; done
	usleep 120000
done
END
step trickle inlay record $few -o trickle.dat -- sh /tmp/trickle
step idle inlay record $few -o idle.dat -- true

cat >/tmp/sizes <<'END'
cd /sys/kernel/tracing
for cpu in 0 1 2 3; do cat instances/*/per_cpu/cpu$cpu/buffer_size_kb | sort -n | tail -n 1; done
END
step chosen inlay record $few -C 1 -m 4M --call-sites=function -o /tmp/x.dat -- sh /tmp/sizes
echo 0 >/sys/devices/system/cpu/cpu3/online
step offline inlay record $few -m 4M --call-sites=function -o /tmp/x.dat -- sh /tmp/sizes

# Before Linux 6.11 the calibration uses this buffer.
echo 8 >$TRACING/buffer_size_kb
step small inlay record --no-inline -T 'vfs_*' -T '*lock*' -m 16K -o small.dat -- true
SCRIPT

# megabytes STEP: each CPU's largest buffer.
megabytes() {
	awk '{ printf "%d", $1 / 1024 }' "$1.out"
}

exited 'a trickle of calls is recorded' trickle 0
run fold --no-inline --weight=calls trickle.dat
is 'with every call' "$(calls out vfs_mkdir)" 48
if command -v trace-cmd >/dev/null; then
	trace-cmd report -N trickle.dat >text 2>err
	is 'trace-cmd reads them' "$(grep -c 'funcgraph_exit:' text)" 48
	# No record takes 128 bytes, and each CPU may leave a page of each stream unfilled.
	ok 'the file grows with the records, not with the reads' test \
		$(($(stat -c %s trickle.dat) - $(stat -c %s idle.dat))) -lt \
		$(($(wc -l <text) * 128 + 8 * 4096))
else
	skip 'the size of the file' 'trace-cmd is not installed'
fi

is 'only the CPU of -C has a large buffer' "$(megabytes chosen)" 0400
is 'a CPU that is offline has none' "$(megabytes offline)" 4440

run fold --no-inline --overhead=subtract small.dat
has 'small buffers do not spoil the calibration' err 'in its parent, measured'

done_testing

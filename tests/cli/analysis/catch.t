#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay catch on the file of a real watch, without debug info: see tests/recordings/README.
# shellcheck source=tests/support/lib.sh disable=SC2016
. "$(dirname "$0")/../../support/lib.sh"

refuses "a watch needs a function" 'name the function to watch' catch --above 1ms
refuses "and a limit" 'say which calls are slow' catch -T f
for limit in 10 0ms -1ms p0 p100 p 1e99s; do
	refuses "--above $limit is no limit" 'above' catch -T f --above="$limit" missing
done
echo ' 0)   1.000 us    |  f();' >trace.txt
refuses "a trace has no spikes" 'trace.txt has no spikes' catch trace.txt
refuses "-o is for a live watch" 'for a live watch' catch -o copy trace.txt

xz -dc "$ROOT/tests/recordings/spikes.part.xz" >spikes
run catch spikes
cp out all
grep -v '^  \|^$' all >got
cat >want <<'END'
vfs_write took 320 ms in db-99: 318 ms blocked in inode_lock (mm/shmem.c:3489),
held by backup-100, which was running in generic_perform_write (mm/filemap.c:4407).
vfs_write took 203 ms in db-101: 202 ms blocked in anon_pipe_write (fs/pipe.c:649),
woken by relay-102, which was blocked in anon_pipe_read (fs/pipe.c:463),
woken by source-103, which was running in user space.
vfs_write took 205 ms in db-104: 204 ms blocked in sock_wait_for_wmem (net/core/sock.c:2982),
woken by the TIMER softirq in process_timeout.
vfs_write took 202 ms in db-105: 201 ms blocked in sock_wait_for_wmem (net/core/sock.c:2982),
woken by the TIMER softirq in process_timeout.
vfs_write took 97.9 ms in db-106: 82.3 ms interrupted by the NET_RX softirq in net_rx_action, sampled most in ____bpf_skb_get_nlattr (net/core/filter.c:198).
vfs_write took 202 ms in db-107: 201 ms preempted in anon_pipe_write (fs/pipe.c:647),
with the CPU taken by hog-108, which was running in user space.
18014 calls seen, 6 above 50.0 ms.
 spikes     total   longest  cause
END
same "each spike leads with its conclusion" got want
has "frames have their lines" all '^ +inode_unlock \(inline\) +include/linux/fs.h:1036$'
has "spikes of one cause are grouped" all '^ +2 +408 ms +205 ms .*the TIMER softirq in process_timeout$'
run catch - < <(cat spikes)
same "a pipe gives the same" out all
for view in report profile 'profile --by=line' 'latency -T vfs_write' fold 'export --format=pprof'; do
	# shellcheck disable=SC2086
	refuses "$view would miscount a watch, and says so" 'read it with inlay catch' $view spikes
done

# pids OPTION...: of the spikes that those select.
pids() {
	"$INLAY" catch -q --json "$@" spikes |
		python3 -c 'import json, sys; print(*(s["pid"] for s in json.load(sys.stdin)["spikes"]))'
}
is "--above selects" "$(pids --above 204ms)" "99 104"
is "--tid and --count select" "$(pids --tid 101,105,107 --count 2)" "101 105"
is "-T and --comm select" "$(pids -T 'vfs_*' --comm 'd?' --count 1),$(pids -T f),$(pids --comm x)" "99,,"

run catch --json --exec 'echo "$INLAY_PID $INLAY_STATE $INLAY_CULPRIT:$INLAY_CULPRIT_PID" >>facts
	echo noise; exit 3' spikes
is "--exec gets the facts of each spike" "$(xargs <facts)" "99 blocked backup:100 101 blocked source:103 \
104 blocked TIMER: 105 blocked TIMER: 106 irq NET_RX: 107 preempted hog:108"
has "its failure is a warning" err 'warning: the command of --exec exited with status 3'
ok "and its output stays out of the JSON" python3 -c 'import json; json.load(open("out"))'

head -c $(($(grep -abo 'relay' spikes | tail -n 1 | cut -d: -f1) + 1)) spikes >short
run catch short
has "a file that is cut gives its whole spikes" out 'in db-99'
has "and says that it is" err 'did not finish'
lacks "and counts no calls" out 'calls seen'

done_testing

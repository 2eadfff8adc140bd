#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Recordings in each released version of the formats still give what they gave.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
command -v xz >/dev/null || skip_all 'xz is not installed'

for file in v1.dat v1.part v2.part; do
	xz -dc "$ROOT/tests/recordings/$file.xz" >$file
	prints "$file: its calls and times" fold --no-inline -G do_fsync $file <<'END'
file-workload;do_fsync 10319
file-workload;do_fsync;fdget 2261
file-workload;do_fsync;noop_fsync 2186
file-workload;do_fsync;sync_lazytime 2195
END
	run fold --no-inline --weight=calls $file
	has "$file: all of them" err ' 1088 calls, .* 0 events lost$'
	run check $file
	has "$file: its kernel" out '3cf95d0939cd70c85dd3092eb1a58457f74676f9'
	has "$file: its command" out 'file-workload 3$'
done

prints 'v1.dat: its stored sites' fold -G do_fsync v1.dat <<'END'
file-workload;__x64_sys_fsync_[u];__se_sys_fsync_[i];__do_sys_fsync_[i];do_fsync 10319
file-workload;__x64_sys_fsync_[u];__se_sys_fsync_[i];__do_sys_fsync_[i];do_fsync;class_fd_constructor_[i];fdget 2261
file-workload;__x64_sys_fsync_[u];__se_sys_fsync_[i];__do_sys_fsync_[i];do_fsync;vfs_fsync_[i];vfs_fsync_range_[i];noop_fsync 2186
file-workload;__x64_sys_fsync_[u];__se_sys_fsync_[i];__do_sys_fsync_[i];do_fsync;vfs_fsync_[i];vfs_fsync_range_[i];sync_lazytime 2195
END
run report --srcline v1.dat
has 'v1.dat: all of them' err ' 694 under inlined functions, 0 unresolved'
has 'v1.dat: with their lines' out 'noop_fsync\(\);.*fs/sync\.c:186'
run fold --overhead=subtract v1.dat
has "v1.dat: the tracer's cost" err '734 ns in each call and 901 ns'

xz -dc "$ROOT/tests/recordings/v2.dat.xz" >v2.dat
prints 'v2.dat: its samples and their stored sites' fold --sample -G file_update_time_flags v2.dat <<'END'
file-workload;file_update_time_flags;need_cmtime_update_[i] 333252
file-workload;file_update_time_flags;need_cmtime_update_[i];current_time;ktime_get_coarse_real_ts64_mg;ns_to_timespec64 333252
END
run profile --by=line v2.dat
has 'v2.dat: all of them' err ' 23 samples of cpu-clock, 15 in inlined functions, 2 in user space, 0 unresolved'
has 'v2.dat: with their lines' out ' fs/inode\.c:2482 in need_cmtime_update$'
run fold --weight=page-faults v2.dat
has 'v2.dat: its other counter' out '^file-workload;\[user\] 56$'
run profile v2.dat
has 'v2.dat: joined with its calls' out '^ +201 +0\.000 +999\.756 +4\.974 +8\.158 .* vfs_write$'

done_testing

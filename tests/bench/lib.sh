# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Sourced by each benchmark, which then runs in an empty directory of its own. A benchmark prints
# ratios beside their targets and never fails on one: speed is reported, not tested.

set -eu -o pipefail
export LC_ALL=C
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=${BUILD:-$ROOT/build}
INLAY=${INLAY:-$BUILD/inlay}
SAMPLES=${SAMPLES:-}
RUNS=${RUNS:-5}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

skip_bench() {
	echo "skipped: $1"
	exit 0
}

need_samples() {
	[ -d "$SAMPLES/traces" ] || skip_bench "SAMPLES is not set"
}

need_programs() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip_bench "$program is not installed"
	done
}

# seconds 'SHELL COMMAND': the median wall time of $RUNS runs, with the files in the page cache.
seconds() {
	hyperfine --warmup 1 --runs "$RUNS" --export-csv times.csv --command-name it "$1" \
		>/dev/null 2>hyperfine.log || { cat hyperfine.log >&2; return 1; }
	awk -F, 'NR == 2 { print $4 }' times.csv
}

# megabytes 'SHELL COMMAND': its peak resident memory.
megabytes() {
	/usr/bin/time -f %M -o memory.txt bash -c "$1" >/dev/null 2>&1
	awk '{ printf "%.1f\n", $1 / 1024 }' memory.txt
}

# ratio NAME A B UNIT 'at most'|'at least' TARGET: prints A / B beside its target.
ratio() {
	awk -v name="$1" -v a="$2" -v b="$3" -v unit="$4" -v bound="$5" -v target="$6" 'BEGIN {
		met = bound == "at most" ? a / b <= target : a / b >= target
		printf "%-52s %8.3f / %8.3f %-2s = %6.2f  (%s %s: %s)\n",
			name, a, b, unit, a / b, bound, target, met ? "met" : "MISSED"
	}'
}

synthetic() {
	"$BUILD/tests/recordings/make-recording" "$@" cpus=2 2>/dev/null
}

# Makes work.dat, of over two million records, and sets $work_options to what reading it needs.
record_work() {
	if [ -f "${TEST_KERNEL:-}/bzImage" ]; then
		make -s -C "$ROOT" O="$BUILD" guest-programs >/dev/null
		echo 'inlay record -q -k /kernel/vmlinux -o work.dat -- file-workload 1500 >/dev/null' |
			"$ROOT/scripts/vm-run" --program "$INLAY" --program "$BUILD/tests/guest/file-workload" \
				--out . --timeout 600 "$TEST_KERNEL" -
		work_options=
	else
		synthetic work.dat calls=1200000
		work_options=--no-inline
	fi
}

need_programs hyperfine /usr/bin/time

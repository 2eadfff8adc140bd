#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What profile, latency and export take from debug info, on the toy kernel.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/totals.sh
. "$ROOT/tests/support/totals.sh"

fixture=$BUILD/fixture
need_fixture
input=(-k "$fixture/vmlinux" --modules "$fixture/demo.ko" "$fixture/trace.txt")

# line_of FILE TEXT: the number of the first line of a source file that has TEXT.
line_of() {
	grep -nFm1 -- "$2" "$ROOT/tests/fixture/linux/$1" | cut -d: -f1
}

defined=$(line_of fs/read_write.c 'long vfs_read(')
called=$(line_of fs/read_write.c '= vfs_read(')

run profile "${input[@]}"
is "static functions of one name have a row each" \
	"$(sed -n 's/.* fill <\(.*\):[0-9]*>$/\1/p' out | sort | xargs)" "fs/pipe.c fs/proc.c"
is "an inlined function is one row, in vmlinux and modules alike" \
	"$(grep -c ' spin_lock .*inline' out)" 1

run profile --by site --callers vfs_read "${input[@]}"
has "a site has its caller, file and line" out \
	" ksys_read \(inline in sys_read\) at fs/read_write.c:$called -> vfs_read$"
run profile --by site --callers spin_lock "${input[@]}"
is "two lines of one caller are two sites" "$(grep -c ' file_accessed ' out)" 2

totals_agree "the toy kernel" "${input[@]}"
quietly profile --by file --json "${input[@]}" | refold profile >files
is "the files have the total" "$(cut -d' ' -f2 files | folded_total)" "$total"
is "a file has the self time of its functions" "$(awk '$1 == "fs/open.c" { print $2 }' files)" \
	"$(grep -E '^(sys_open|path_openat|lookup_name\S*) ' sums | cut -d' ' -f2 | folded_total)"
has "perfetto has call sites" timeline.json "\"vfs_read\".*\"called_at\": \"fs/read_write.c:$called\""

if command -v callgrind_annotate >/dev/null; then
	callgrind_annotate --include="$ROOT/tests/fixture/linux" --show=Calls --show-percs=no \
		callgrind.out >got 2>&1
	has "callgrind_annotate has the calls on a function's first line" got '^ *4 +noinline long vfs_read\('
	has "and a call on its line" <(grep -FA1 '= vfs_read(' got) '=> fs/read_write.c:vfs_read \(4x\)'
else
	skip "callgrind_annotate shows the source" "callgrind_annotate not found"
fi

if command -v go >/dev/null && go tool -n pprof >/dev/null 2>&1; then
	quietly export --format=pprof -o profile.pb.gz "${input[@]}"
	go tool pprof -lines -traces profile.pb.gz 2>&1 | tr -s ' \n' ' ' >got
	has "pprof has the lines of inlined functions" got \
		"vfs_read fs/read_write.c:$defined ksys_read fs/read_write.c:$called \(inline\) sys_read"
else
	skip "pprof has the lines of inlined functions" "go tool pprof not found"
fi

run latency -T vfs_read --slowest 1 --srcline "${input[@]}"
has "the slowest call has its inlined functions and lines" out 'new_sync_read.*inline.*read_write.c:'
run latency -T file_accessed -G sys_open "${input[@]}"
has "latency names the host of an inlined function that was not seen" err \
	'file_accessed is inlined into 1 function, such as vfs_read'

done_testing

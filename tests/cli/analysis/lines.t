#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Samples by source line: profile --by=line and --annotate.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"
SOURCE=$ROOT/tests/fixture/linux
debuginfo=(-k "$FIXTURE/vmlinux" --modules "$FIXTURE/demo.ko")
"$ROOT/tests/support/print_stacks.py" perf "$FIXTURE" >perf.txt

# json EXPRESSION: of the document "d" in "out".
json() {
	python3 -c "import json; d = json.load(open('out')); print($1)"
}

# calls REGEX: how many samples have such frames on their stack.
calls() {
	"$INLAY" fold -q --weight=samples "${debuginfo[@]}" perf.txt |
		awk -v frames="$1" '$0 ~ frames { sum += $NF } END { print sum }'
}

run profile --by=line --json --source "$SOURCE" "${debuginfo[@]}" perf.txt
is 'each sample is on one line' "$(json 'sum(r["self_samples"] for r in d["functions"])')" \
	"$(grep -c cpu-clock perf.txt)"
row='[(r["total_samples"], r["total_ns"], r["name"], r["source"].strip()) for r in d["functions"]
	if "%s:%s" % (r["file"], r["line"]) == '
count=$(calls 'new_sync_read_.i.;')
is 'a line has the samples of what it calls' \
	"$(json "$row'$(line fs/read_write.c 'file->read(file, count)')']")" \
	"[($count, $((count * 250000)), 'new_sync_read', 'long done = file->read(file, count);')]"

run profile --by=line --sort total --source "$SOURCE" "${debuginfo[@]}" perf.txt
has 'the table shows the text of a line' out \
	"$(line fs/read_write.c 'done = vfs_read(') in ksys_read:  done = vfs_read\(file, count\);$"
ok 'and is sorted' sort -c -s -r -n -k 5,5 <(sed 1d out)

run profile --annotate spin_lock --json --source "$SOURCE" "${debuginfo[@]}" perf.txt
is 'an inlined function is summed over its copies' \
	"$(json '[(l["source"].strip(), l["total_samples"]) for l in d["functions"][0]["lines"]][1:]')" \
	"[('{', 0), ('raw_spin_lock(lock);', $(calls ';spin_lock_.i.;')), ('}', 0)]"
is 'also in modules' "$(json '{"fput", "vfs_read", "demo_read"} <= set(d["functions"][0]["hosts"])')" True

run profile --annotate file_accessed --source "$SOURCE" "${debuginfo[@]}" perf.txt
sed -n '/void file_accessed/,/^}/p' "$SOURCE/fs/read_write.c" | expand >want
sed -En 's/^ .{32} *[0-9]+  //p' out >got
same 'the listing is the definition' got want
has 'with samples beside a line' out "^ +$(($(calls 'file_accessed_.i.;spin_lock') / 2)) +[0-9]+ +spin_lock\(&file->time_lock"
lacks 'and no warning' err 'warning'
run profile --annotate show --json --source "$SOURCE" "${debuginfo[@]}" perf.txt
is 'static functions of one name stay apart' "$(json 'sorted(f["file"] for f in d["functions"])')" \
	"['fs/pipe.c', 'fs/proc.c']"

cp -R "$SOURCE" moved
sed -i '1i /* One more line. */' moved/fs/read_write.c
run profile --annotate file_accessed --source moved "${debuginfo[@]}" perf.txt
has 'a file whose functions have moved is flagged' out '^# WARNING: the source differs.*is not at line'
run profile --by=line --source moved "${debuginfo[@]}" perf.txt
has 'and its text is left out of the table' out "$(line fs/read_write.c 'done = vfs_read(') in ksys_read$"

if [ -f "$FIXTURE/clang/vmlinux" ] && built_with libmd; then
	"$ROOT/tests/support/print_stacks.py" perf "$FIXTURE/clang" >clang.txt
	cp -R "$SOURCE" edited
	run profile --annotate file_accessed --source edited -k "$FIXTURE/clang/vmlinux" clang.txt
	lacks "a file with clang's checksum passes" out WARNING
	sed -i 's/file->accessed++/file->accessed--/' edited/fs/read_write.c
	run profile --annotate file_accessed --source edited -k "$FIXTURE/clang/vmlinux" clang.txt
	has 'and one that is edited in place does not' out 'WARNING.*MD5'
else
	skip "clang's checksums" 'needs clang and libmd'
fi

printf '@[\n    %s+0\n]: 1\n' "$(grep -Eom1 '\b(__fentry__|_mcount)$' "$FIXTURE/kallsyms")" >assembly.txt
run profile --by=file "${debuginfo[@]}" assembly.txt
has 'assembly has a file too' out 'kernel/entry\.S$'

run profile --annotate vfs_raed "${debuginfo[@]}" perf.txt
has 'a misspelt function' err 'no sample in vfs_raed; did you mean vfs_read\?'
refuses 'a trace has no lines' 'samples' profile --by=line "${debuginfo[@]}" "$FIXTURE/trace.txt"
refuses 'nor have samples without debug info' 'needs debug info' profile --by=line --no-inline perf.txt
refuses 'lines have no calls to sort by' 'lines have no calls' profile --by=line -s count perf.txt

done_testing

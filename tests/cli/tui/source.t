#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Inlined frames, the source pane and the editor of inlay browse, on the toy kernel.
# shellcheck disable=SC2016,SC2046
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"
need_fixture

# line_of FILE TEXT
line_of() {
	grep -nF -m1 -- "$2" "$ROOT/tests/fixture/linux/$1" | cut -d: -f1
}

call=$(line_of fs/read_write.c 'file->read(file, count)')
definition=$(line_of drivers/demo.c 'long demo_read(')
cat >editor <<'EOF2'
#!/bin/sh
printf '%s\n' "$@" >arguments
echo editing
read -r answer
exit "$answer"
EOF2
chmod +x editor

WITH='EDITOR="./editor --wait"' browse 100x40 "${TOY[@]}" "$FIXTURE/trace.txt"
goes 'a search finds an inlined function' '/new_sync Enter' '~.* new_sync_read\[i\]'
goes 'the way to a match leads through it' '/demo_read Enter' demo_read
shows 'the pane names the place of the call' "^ fs/read_write.c:$call in new_sync_read"
shows 'and marks its line' "^ +$call > +long done = file->read\(file, count\);"
press J J J
shows 'J scrolls the source down' "^ +$((call + 14))( |$)"
press K K K K K K
shows 'K scrolls it up' "^ +$((call - 14))( |$)"
press A
shows 'A shows the function itself' "^ +$definition > .*long demo_read\("
press A a
settle
lacks 'a hides the pane' seen 'read_write\.c'
press a
shows 'and shows it again' "^ +$call > "

press v
shows 'v hands the terminal to the editor' '^editing'
is 'with the line and the file' "$(paste -sd' ' arguments)" \
	"--wait +$call $ROOT/tests/fixture/linux/fs/read_write.c"
press 0 Enter
waits 'the browser comes back where it was' demo_read cursor_line
rm arguments
press v
eventually test -e arguments
press 3 Enter
shows 'a failing editor is reported' 'ended with status 3'
rm arguments
press v
eventually test -e arguments
press C-c
shows 'Ctrl-C ends the editor, and not the browser' 'ended with status 130'

press i
shows 'i switches inlined frames off' '\| no inlined \|'
lacks 'so that none is left' seen '\[[iu]\]'
waits 'the cursor stays' demo_read cursor_line
shows 'the source is that of the caller which is left' \
	"^ fs/read_write.c:$(line_of fs/read_write.c '= new_sync_read(') in vfs_read"
press i
shows 'i switches them on again, with the way open' 'new_sync_read\[i\]'
waits 'and the cursor still stays' demo_read cursor_line
goes 'a search for an inlined function brings them back' 'i /file_accessed Enter' 'file_accessed\[i\]'
shows 'and says so' 'Only inlined frames match'
press /spin_lock Enter
shows 'calls from several lines are one, and the pane says so' 'the heaviest of several calls'
press /demo_read Enter s
shows 'among the single calls' '\[3 Calls\]'
shows 'each has its source' "^ +$call > +long done"

mkdir -p empty changed/fs
{ echo; echo; echo; cat "$ROOT/tests/fixture/linux/fs/read_write.c"; } >changed/fs/read_write.c
browse 100x40 "${TOY[@]:0:4}" --source empty "$FIXTURE/trace.txt"
press /demo_read Enter a
shows 'a missing file is explained' 'not found.*--source'
press v
shows 'and not given to the editor' 'fs/read_write.c was not found'
browse 100x40 "${TOY[@]:0:4}" --source changed "$FIXTURE/trace.txt"
press /demo_read Enter J
shows 'a file that has changed gets a warning' 'not the file that was compiled'

"$ROOT/tests/support/print_stacks.py" perf "$FIXTURE" >perf.txt
run profile --by=line --json "${TOY[@]}" perf.txt
share=$(python3 -c "import json; rows = json.load(open('out'))['functions']
total = sum(r['total_samples'] for r in rows if (r['name'], r['line']) == ('new_sync_read', $call))
print('%.2f' % (100 * total / sum(r['self_samples'] for r in rows)))")
browse 100x40 "${TOY[@]}" perf.txt
press /demo_read Enter
shows 'samples stand beside the source, as profile counts them' "^ +$share% +$call > +long done"
press 2 /new_sync_read Enter
shows 'in the profile, the pane goes to the hottest line' "^ +$share% +$call > +long done"
press s
shows 'samples have no slowest call' 'no single calls'
done_testing

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stored symbols give the answers that the files give.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

every_question "$FIXTURE/trace.txt" >questions
k=(-k "$FIXTURE/vmlinux")

# The recording asks of each site without its callee, and with files and lines.
grep -E '^(site [^ ]+|func [^<]+)$' questions | "$ASK" "${k[@]}" --sources --export stored >/dev/null
for option in --sources --required; do
	"$ASK" "${k[@]}" "$option" <questions >want
	"$ASK" --stored stored "$option" <questions >got
	same "every answer is the same with $option, also to what was not asked in that way" got want
done
is "the fit tells that they are stored" "$(ask fit --stored stored | cut -d' ' -f1,2)" "- stored"
is "-k overrides them" "$(ask fit --stored stored "${k[@]}")" "$FIXTURE/vmlinux sizes=0"
is "what was not asked at all is unknown" "$(ask 'site vfs_read+0x1/0x1' --stored stored)" unknown
is "copies of one inlined function stay apart" \
	"$(ask "same $(site vfs_read _raw_spin_lock) $(site vfs_read _raw_spin_lock 2)
same $(site sys_read fdget) $(site sys_read fput)" --stored stored | xargs)" "no yes"
is "inlined functions can be listed" "$(ask 'inlined ksys_*' --stored stored)" "ksys_read<sys_read "

"$ASK" --stored stored --sources --export again </dev/null
same "storing them again gives the same bytes" again stored

lock=$(site fput _raw_spin_lock) demo=$(site demo_transfer copy_to_user)
ask "remember fput _raw_spin_unlock $lock" "${k[@]}" --export answered >/dev/null
is "further answers are stored" "$(ask 'recall fput _raw_spin_unlock
recall fput fdget' --stored answered | paste -sd,)" "fput spin_lock raw_spin_lock,none"
is "--modules adds a module that the recording lacks" \
	"$(ask "site $demo" --stored answered --modules "$FIXTURE/demo.ko")" demo_transfer
ask "site $lock
site $demo
site ${demo%/*}/0x9990:demo" "${k[@]}" --export stale >/dev/null
is "a module that proved stale is not stored" "$(ask "site $demo" --stored stale)" unknown

# Tag 100, with one record of three bytes.
{ cat stored; printf '\144\1\3new'; } >extended
"$ASK" --stored extended <questions >got
same "a section of a later release is skipped" got want
{ printf 'INLAYSYM\2'; tail -c +10 stored; } >later
is "a later version is refused" "$(ask fit --stored later)" "failed: EOPNOTSUPP"
has "with the remedy" err "upgrade inlay"
head -c -1 stored >short
is "so are symbols that are cut short" "$(ask fit --stored short)" "failed: EBADMSG"

# Spelled out from Documentation/stored-symbols.rst: this is what old recordings hold.
python3 - >version-1 <<'EOF'
import sys

sections = [
    (4, b"\1f\1g\3a.c\1x"),
    (2, bytes([1, 1, 0, 3, 10, 2, 2, 0, 3, 5])),
    (1, bytes([1, 0x80, 1, 1, 3, 4, 1, 4, 5, 8, 32, 16, 9, 0, 1, 2])),
    (1, bytes([0, 2, 3, 12])),
    (1, bytes([1, 1, 3, 7, 1, 0, 0])),
    (1, bytes([1, 0, 9, 32, 0, 1, 1, 0])),
    (1, bytes([1, 0, 0, 1, 1])),
    (0, b""),
    (1, bytes([1, 0])),
]
body = b"".join(bytes([tag, count, len(data)]) + data for tag, (count, data) in enumerate(sections))
sys.stdout.buffer.write(b"INLAYSYM\1" + body)
EOF
is "version 1 reads as documented" "$(ask 'site f+0x9/0x20
signature f
details f' --stored version-1 --sources | paste -sd,)" "f@a.c:12 g@a.c:7,s32 x:ptr64,32|16|9||g@a.c:5"

done_testing

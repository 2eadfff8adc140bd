#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# report --error names the lines for real failures, and does what the tutorial says.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

built_with capstone || skip_all "built without capstone"

sed -n '/^Hunt an EINVAL/,/^Record now/s/^\t# //p' "$ROOT/Documentation/tutorial.rst" >commands
cat - >body <<END
export HOME=/tmp
mkdir -p ~/linux /usr/lib/debug/boot
ln -s /kernel/vmlinux /usr/lib/debug/boot/vmlinux-\$(uname -r)
step plain $(sed -n 1p commands)
step hunt $(sed -n 2p commands)
step record inlay record --no-inline -m 64M --graph-opts args -e 'raw_syscalls:*' -o cases.dat -- error-workload
END
guest --cpus 1 <body

has "the tutorial's command fails" plain.err 'Invalid argument'
exited "the hunt succeeds" hunt 0
has "it starts at the system call" hunt.out '^  __x64_sys_open(at)? .* fs/open\.c:[0-9]+$'
is "and ends at one line" "$(grep -A1 '^The line:$' hunt.out | sed -n '2s/:[0-9]*//p')" \
	'  fs/open.c in do_dentry_open'
ok "in about twenty lines" test "$(wc -l <hunt.out)" -le 25

exited "the failures are recorded" record 0
lacks "each case fails" record.out succeeded
run report --error --json -k "$KERNEL/vmlinux" cases.dat
cp out cases.json
release=$(sed -En 's/^# Linux.* ([0-9.]+).* Kernel Configuration$/\1/p' "$KERNEL/config")
# Without return values there are more candidates.
kernel_has FUNCTION_GRAPH_RETVAL && among_three=85 || among_three=75
"$ROOT/tests/accuracy/score-errors" --first 70 --among-three "$among_three" "$release" cases.json >score 2>&1
status=$?
sed 's/^/# /' score
is "the true line is first in 70%, among three in $among_three%, and a single one is never wrong" $status 0
done_testing

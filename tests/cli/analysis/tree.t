#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2046
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=tests/support/graph.sh
. "$ROOT/tests/support/graph.sh"

# shape ARGUMENT...: the tree without its figures and legend, with ";" for the ends of lines.
shape() {
	run tree --ascii "$@"
	grep -v '^#' out | cut -c47- | paste -sd';'
}

graph 'top{' zeta 'wrapper{' work=20 '}' alpha '}' 'top{' zeta middle 'wrapper{' work=20 '}' alpha '}' >order.txt
prints "calls merge, in the order in which they ran" tree --ascii order.txt <<'EOF'
# Calls      Time  Share      Self    Hidden  Function
      2   49.0 us 100.0%   2.00 us            top
      2   2.00 us   4.1%   2.00 us            |-zeta
      1   1.00 us   2.0%   1.00 us            |-middle
      2   42.0 us  85.7%   42.0 us            |-wrapper > work
      2   2.00 us   4.1%   2.00 us            `-alpha
# a > b: a calls b
EOF
prints "a cut says what it hides" tree --ascii --lines 1 order.txt <<'EOF'
# Calls      Time  Share      Self    Hidden  Function
      2   49.0 us 100.0%   2.00 us   47.0 us  top  (+5)
# (+N): N more lines with --all. Hidden are 5 with 47.0 us
EOF
is "--all gives every frame a line" "$(shape --all order.txt)" \
	'top;|-zeta;|-middle;|-wrapper;| > work;`-alpha'
LC_ALL=C.UTF-8 run tree order.txt
has "a UTF-8 terminal gets lines" out '└ alpha'
LC_ALL=C run tree order.txt
has "another gets ASCII" out '[`]-alpha'

graph 'top{' lock a unlock lock b unlock '}' >loop.txt
is "a function that runs again does not move the next one up" "$(shape loop.txt)" \
	'top;|-lock;|-a;|-unlock;`-b'
graph 'top{' first last '}' 'top{' first $(seq -f 'f%g' 200) last '}' >gap.txt
is "many new callees keep their order" "$(shape --all gap.txt | tr -d '|`-')" \
	"top;first;$(seq -s';' -f 'f%g' 200);last"

graph 'top{' 'a{' b=9 b=9 '}' '}' >counts.txt
is "a callee that is called more often starts a line" "$(shape counts.txt)" 'top > a;> b'

graph 'top{' 'heavy{' 'same{' x=9 y=9 z=9 '}' h '}' 'light{' 'same{' x y z '}' l '}' '}' >twice.txt
is "a repeated subtree is printed once" "$(shape twice.txt | grep -o 'light.*')" \
	'light;  |-same  (as above, +3);  `-l'
graph 'top{' 'heavy{' 'same{' x=9 y=9 z=9 '}' h '}' 'light{' 'same{' x y other '}' l '}' '}' >unlike.txt
is "one that holds something new is not" "$(shape unlike.txt | grep -o 'as above\|other')" other

graph 'top{' 'work{' 'do_IRQ{' handler=500 '}' a '}' b '}' >irq.txt
is "interrupts are summed, and named where they are most of a cut" "$(shape irq.txt)" \
	'top;|-work  (+2, 501 us in interrupts);| > a;`-b'
is "apart, they are shown" "$(shape --irqs=separate irq.txt | grep -c handler)" 1

graph 'top{' $(seq -f 'side%g=3' 50) $(seq -f 'deep%g{' 40) bottom $(yes '}' | head -n 41) >spine.txt
is "the spine is shown to its end" "$(shape --lines 12 spine.txt | grep -c 'bottom')" 1

graph 'a{' 'c{' f=2 '}' '}' 'b{' 'c{' f=5 f=5 '}' '}' 'd{' f '}' >callers.txt
prints "--callers inverts the tree" tree --ascii --callers f callers.txt <<'EOF'
# Calls      Time  Share      Self    Hidden  Function and its callers
      4   13.0 us 100.0%                      f
      3   12.0 us  92.3%                      |-c
      2   10.0 us  76.9%   10.0 us            | |-b
      1   2.00 us  15.4%   2.00 us            | `-a
      1   1.00 us   7.7%   1.00 us            `-d
EOF
run tree --callers none callers.txt
has "and says if there is no such function" err 'no call of none'

echo "$(seq -s';' -f 'f%040g' 5) 1" >chain.folded
is "a spine that is too long keeps its top" "$(shape --lines 3 chain.folded | tr -d 0)" "f1;> f2;> f3  (+2)"
is "folded text gets no warning, and no count of calls" "$(cat err)" ""

printf 'a;b\033[2J 3\na;c 1\n' >stacks.folded
is "folded text is read, and its escape codes are not obeyed" "$(shape stacks.folded)" \
	'a;|-b\x1b[2J;`-c'
refuses "no lines are too few" '1 or more' tree --lines 0 order.txt

# sums NAME MAX_LINES ARGUMENT...
sums() {
	"$INLAY" tree -q --json --lines "$2" "${@:3}" >tree.json
	"$INLAY" fold -q "${@:3}" >folded
	is "$1" "$(python3 "$ROOT/tests/support/tree_sums.py" tree.json folded "$2" 2>&1)" ""
}

if can_unpack xz; then
	demo=$ROOT/tests/recordings/v1.dat.xz
	for lines in 1 2 7 30 100 5000; do
		sums "in $lines lines, shown and hidden times add up to fold's" $lines "$demo"
	done
	sums "so do calls" 40 --weight=calls --root=task "$demo"
	sums "and corrected times" 40 --overhead=subtract --irqs=separate --sleep=drop "$demo"
	joined=$ROOT/tests/recordings/v2.dat.xz
	"$INLAY" fold -q --sample --root=none "$joined" >folded 2>err
	run tree --json --all "$joined"
	is "a joined tree has the samples' times and the trace's calls, and marks what is a part" "$(python3 -c '
import json
lines = {line["frames"][0]["name"]: line for line in json.load(open("out"))["lines"]}
def sampled(name):
    return sum(int(row.split()[-1]) for row in open("folded") if name in row.rsplit(" ", 1)[0].split(";"))
unlink, entry = lines["vfs_unlink"], lines["do_syscall_64"]
print(unlink["calls"], unlink["total"] == sampled("vfs_unlink") > 0, unlink["lower_bound"],
      entry["total"] < sampled("do_syscall_64"), entry["lower_bound"])')" "200 True False True True"
	run tree --sample --lines 200 "$joined"
	lacks "--sample leaves the trace out" out '^ +[0-9]+ |~'
	run tree "$joined"
	has "an untraced caller does not hide the calls on its line" out '^ +201 .*ksys_write\[u\] > vfs_write'
	is "-G is the root, whoever called it" \
		"$(shape -G do_fsync --srcline "$demo" | cut -d';' -f1)" 'do_fsync at fs/sync.c:216'
else
	skip "a recording's tree" "inlay is built without xz"
fi

if [ -d "${SAMPLES:-}/traces" ]; then
	mix=(-k "$SAMPLES/kernels/A/vmlinux" "$SAMPLES/traces/mix.txt")
	for path in tcp_sendmsg=loopback_xmit do_sys_openat2=do_dentry_open kernel_clone=copy_pte_range \
		handle_mm_fault=set_pte_range; do
		run tree -G "${path%=*}" "${mix[@]}"
		is "${path%=*} fits a page, and shows the way to ${path#*=}" \
			"$(($(wc -l <out) <= 110)) $(grep -cm1 "${path#*=}" out)" "1 1"
		sums "and its figures are fold's" 100 -G "${path%=*}" "${mix[@]}"
	done
else
	skip "real paths" "SAMPLES names no sample traces"
fi

done_testing

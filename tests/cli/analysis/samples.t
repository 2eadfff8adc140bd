#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# From samples to frames and figures: interrupts, filters, and counters.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"
debuginfo=(-k "$FIXTURE/vmlinux" --modules "$FIXTURE/demo.ko")
"$ROOT/tests/support/print_stacks.py" perf "$FIXTURE" >perf.txt

# sample PERIOD EVENT FRAME...: as perf script prints it, the innermost first.
sample() {
	printf 'app 77 1.000000: %10d %s:\n' "$1" "$2"
	printf '\t0 %s ([kernel.kallsyms])\n' "${@:3}"
	echo
}

for stack in 'lock+0x1 copy+0x1 read+0x1' 'copy+0x1 read+0x1' 'read+0x1' 'lock+0x1 open+0x1'; do
	# shellcheck disable=SC2086
	sample 1 cpu-clock $stack
done >plain.txt

# filtered OPTION...
filtered() {
	"$INLAY" fold -q --no-inline --root=none "$@" plain.txt | xargs
}
is '-G starts a stack at the function' "$(filtered -G copy)" 'copy 1 copy;lock 1'
is '-g gives the samples under a function to its caller' "$(filtered -g copy)" 'open;lock 1 read 3'
is '-N takes out a function alone' "$(filtered -N copy)" 'open;lock 1 read 2 read;lock 1'
is 'depth= gives deeper samples to the last frame' "$(filtered --graph-opts depth=1)" 'open 1 read 3'
prints '-G takes an inlined function' fold --weight=samples --root=none "${debuginfo[@]}" -G demo_lock perf.txt <<'END'
demo_lock_[i];spin_lock_[i];raw_spin_lock_[i];_raw_spin_lock 1
END

# line_of FRAME...: where such a stack is in ksys_read().
line_of() {
	sample 1 cpu-clock "$@" >one.txt
	"$INLAY" profile -q --by=line "${debuginfo[@]}" one.txt | grep -o 'fs/.* in ksys_read'
}

site=$(site sys_read fdget)
site=${site%/*}
returned=$(line_of fdget+0x0 "$site")
running=$(line_of "$site")
interrupted=$(line_of fdget+0x0 asm_sysvec_apic_timer_interrupt+0x1a "$site")
is 'a return address is on the line of its call' "$returned" "$(line fs/read_write.c '= fdget(fd)') in ksys_read"
ok 'a sampled address is on its own line' test -n "$running" -a "$running" != "$returned"
is 'and so is one that was interrupted' "$interrupted" "$running"

sample 5 cpu-clock tick+0x1 asm_sysvec_apic_timer_interrupt+0x1a work+0x1 >irq.txt
sample 7 cpu-clock work+0x1 >>irq.txt
prints '--irqs=drop leaves out an interrupt' fold --no-inline --irqs=drop irq.txt <<<'app;work 7'
prints '--irqs=separate takes it off the stack' fold --no-inline --irqs=separate irq.txt <<'END'
app;[irq];asm_sysvec_apic_timer_interrupt;tick 5
app;work 7
END

for _ in {1..40}; do
	sample 1000 cycles copy+0x1 write+0x1
	sample 250 instructions copy+0x1 write+0x1
done >counters.txt
sample 1000 cycles write+0x1 >>counters.txt
sample 31000 instructions write+0x1 >>counters.txt
run profile --no-inline counters.txt
has 'instructions per cycle' out ' 40000 +40000 +10000 +10000 +0\.25 +0\.25 +copy$'
has 'are marked where the samples are few' out ' \?31\.00 +1\.00 +write$'
run profile --no-inline --weight=instructions --sort self counters.txt
is '--weight chooses the order' "$(awk '!/^#/ { print $NF }' out | xargs)" 'write copy'
prints 'and the counts of fold' fold --no-inline --weight=instructions counters.txt <<'END'
app;write 31000
app;write;copy 10000
END
refuses 'samples count no calls' 'cannot count calls' fold --no-inline --weight=calls counters.txt
refuses 'a trace has no samples' 'no samples' fold --no-inline --sample "$FIXTURE/trace.txt"

done_testing

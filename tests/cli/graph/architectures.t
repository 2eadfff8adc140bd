#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The rules that go by name, with the names of other architectures.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

# Lines of "MICROSECONDS|- BODY" become a trace. Each ">" before the body is one level.
trace() {
	awk '{ body = $0; sub(/^[^ ]+ +/, "", body); match(body, /^>*/)
	       printf " 0) %-14s|  %*s%s\n", $1 == "-" ? "" : sprintf("  %.3f us", $1), 2 * RLENGTH, "",
		      substr(body, RLENGTH + 1) }' >trace.txt
}
fold=(fold --no-inline --root=none trace.txt)

trace <<'END'
-  .vfs_read() {
-  >.do_IRQ() {
2  >>.irq_enter();
8  >}
-  >.schedule() {
1  >>.finish_task_switch.isra.0();
91 >}
-  >.copy.part.0() {
1  >>.fault();
3  >}
110 }
END
prints "ppc64's dotted names are interrupts and sleep" "${fold[@]}" --irqs=drop --sleep=drop -g copy <<'END'
.vfs_read 11000
.vfs_read;.schedule;.finish_task_switch.isra.0 1000
END
for pattern in copy .copy 'cop*' copy.part.0 .copy.part.0; do
	prints "-G $pattern takes one" "${fold[@]}" -G "$pattern" <<<$'.copy.part.0 2000\n.copy.part.0;.fault 1000'
done
prints "so do -T and --hide" "${fold[@]}" -T copy -T fault --hide fault <<<'.copy.part.0 3000'
run latency --no-inline -T schedule trace.txt
is "and latency" "$status" 0

for entry in timer_interrupt doorbell_exception performance_monitor_exception __do_irq do_irq \
	handle_riscv_irq riscv_intc_irq do_io_irq do_ext_irq asm_do_IRQ generic_handle_arch_irq \
	bcm2836_arm_irqchip_handle_irq handle_cpu_irq plat_irq_dispatch; do
	printf '%s\n' '- a() {' "- >$entry() {" '5 >>handler();' '7 >}' '9 }' | trace
	prints "$entry is an interrupt" "${fold[@]}" --irqs=drop <<<'a 2000'
	printf '%s\n' '- a() {' "7 >handler(); /* <-$entry+0x10/0x20 */" '9 }' | trace
	prints "and so is what it calls, where it is not traced" "${fold[@]}" --irqs=drop <<<'a 2000'
done

trace <<'END'
1  irq_enter();
5  from_user();
1  irq_exit();
-  a() {
1  >irq_enter_rcu();
-  >hrtimer_interrupt() {
4  >>tick();
5  >}
1  >irq_exit_rcu();
1  >own();
10 }
END
prints "so is any call between irq_enter() and irq_exit()" "${fold[@]}" --irqs=drop <<<$'a 2000\na;own 1000'
sed -i /irq_exit/d trace.txt
run "${fold[@]}" --irqs=drop
has "but not after an irq_enter() alone" out '^a;own 1000$'

trace <<'END'
- do_IRQ() {
- >handle_irq_event() {
1 >>timer_interrupt();
2 >}
3 }
END
prints "x86's timer_interrupt is only a handler" "${fold[@]}" --irqs=separate <<'END'
[irq];do_IRQ 1000
[irq];do_IRQ;handle_irq_event 1000
[irq];do_IRQ;handle_irq_event;timer_interrupt 1000
END

done_testing

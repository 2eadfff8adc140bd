// SPDX-License-Identifier: GPL-2.0-only
#include "graph/traits.h"

#include "trace/pattern.h"
#include "util/containers/array.h"

#define FIRST_OF_INTERRUPT (TRAIT_INTERRUPT | TRAIT_STARTS_INTERRUPTION)
/* Old kernels, and arm64, trace the entry code itself. */
#define TRACED_ENTRY_CODE (FIRST_OF_INTERRUPT | TRAIT_ENTRY_CODE)
#define OUTER_ENTRY_CODE (TRACED_ENTRY_CODE | TRAIT_OUTERMOST)
/* Older kernels enter these first, and newer ones call them after irq_enter(). */
#define ROOT_HANDLER (TRAIT_INTERRUPT | TRAIT_ENTRY_CODE | TRAIT_OUTERMOST)

static const struct {
	const char *pattern;
	unsigned int traits;
} known[] = {
	{ "irq_enter_rcu", FIRST_OF_INTERRUPT | TRAIT_OPENS_INTERRUPT },
	{ "irq_enter", FIRST_OF_INTERRUPT | TRAIT_OPENS_INTERRUPT },
	{ "irq_exit_rcu", TRAIT_INTERRUPT | TRAIT_CLOSES_INTERRUPT },
	{ "irq_exit", TRAIT_INTERRUPT | TRAIT_CLOSES_INTERRUPT },
	{ "generic_handle_arch_irq", OUTER_ENTRY_CODE },

	/* x86 from Linux 5.8. */
	{ "__sysvec_*", TRAIT_INTERRUPT },
	{ "__common_interrupt", TRAIT_INTERRUPT },
	{ "__spurious_interrupt", TRAIT_INTERRUPT },
	{ "__xen_pv_evtchn_do_upcall", TRAIT_INTERRUPT },
	{ "sysvec_*", TRAIT_ENTRY_CODE },
	{ "asm_sysvec_*", TRAIT_ENTRY_CODE },
	{ "fred_sysvec_*", TRAIT_ENTRY_CODE },
	{ "instr_sysvec_*", TRAIT_ENTRY_CODE },
	{ "*common_interrupt", TRAIT_ENTRY_CODE },
	{ "*spurious_interrupt", TRAIT_ENTRY_CODE },
	{ "xen_pv_evtchn_do_upcall", TRAIT_ENTRY_CODE },
	{ "exc_nmi", TRAIT_ENTRY_CODE },
	{ "default_do_nmi", TRAIT_ENTRY_CODE },

	/* x86 before that. do_IRQ() is also that of powerpc, s390 and mips. */
	{ "do_IRQ", TRACED_ENTRY_CODE },
	{ "smp_*_interrupt", TRACED_ENTRY_CODE },
	{ "xen_evtchn_do_upcall", TRACED_ENTRY_CODE },
	{ "do_nmi", TRACED_ENTRY_CODE },

	/* arm and arm64. */
	{ "gic_handle_irq", TRAIT_INTERRUPT | TRAIT_ENTRY_CODE },
	{ "do_interrupt_handler", TRAIT_INTERRUPT | TRAIT_ENTRY_CODE },
	{ "el[01]_interrupt", TRAIT_ENTRY_CODE },
	{ "__el[01]_irq*", TRAIT_ENTRY_CODE },
	{ "el[01]*_[if]iq*", TRAIT_ENTRY_CODE },
	{ "el[01]*_irq*", TRAIT_ENTRY_CODE },
	{ "__irq_svc", TRAIT_ENTRY_CODE },
	{ "__irq_usr", TRAIT_ENTRY_CODE },
	{ "asm_do_IRQ", OUTER_ENTRY_CODE },
	{ "handle_IRQ", OUTER_ENTRY_CODE },
	{ "handle_fiq_as_nmi", OUTER_ENTRY_CODE },
	/* What interrupt controllers pass to set_handle_irq(). Many drivers have names like these. */
	{ "aic_handle", ROOT_HANDLER },
	{ "aic5_handle", ROOT_HANDLER },
	{ "aic_handle_fiq", ROOT_HANDLER },
	{ "aic_handle_irq", ROOT_HANDLER },
	{ "armada_370_xp_handle_irq", ROOT_HANDLER },
	{ "avic_handle_irq", ROOT_HANDLER },
	{ "bcm2835_handle_irq", ROOT_HANDLER },
	{ "bcm2836_arm_irqchip_handle_irq", ROOT_HANDLER },
	{ "gicv5_handle_irq", ROOT_HANDLER },
	{ "hip04_handle_irq", ROOT_HANDLER },
	{ "icoll_handle_irq", ROOT_HANDLER },
	{ "omap_intc_handle_irq", ROOT_HANDLER },
	{ "orion_handle_irq", ROOT_HANDLER },
	{ "sun4i_handle_irq", ROOT_HANDLER },
	{ "tzic_handle_irq", ROOT_HANDLER },
	{ "vic_handle_irq", ROOT_HANDLER },

	/* powerpc: arch/powerpc/include/asm/interrupt.h declares them as ASYNC or NMI. */
	{ "timer_interrupt", OUTER_ENTRY_CODE },
	{ "doorbell_exception", OUTER_ENTRY_CODE },
	{ "performance_monitor_exception*", OUTER_ENTRY_CODE },
	{ "handle_hmi_exception", OUTER_ENTRY_CODE },
	{ "machine_check_exception*", OUTER_ENTRY_CODE },
	{ "system_reset_exception", OUTER_ENTRY_CODE },
	{ "soft_nmi_interrupt", OUTER_ENTRY_CODE },
	{ "unknown_async_exception", OUTER_ENTRY_CODE },
	{ "unknown_nmi_exception", OUTER_ENTRY_CODE },
	{ "TAUException", OUTER_ENTRY_CODE },
	{ "WatchdogException", OUTER_ENTRY_CODE },
	{ "__do_IRQ", ROOT_HANDLER },
	{ "__do_irq", ROOT_HANDLER },
	{ "interrupt_exit_kernel_prepare", TRAIT_EXIT_CODE },

	/* riscv. */
	{ "do_irq", OUTER_ENTRY_CODE },
	{ "handle_riscv_irq", OUTER_ENTRY_CODE },
	{ "riscv_intc_irq", ROOT_HANDLER },
	{ "riscv_intc_aia_irq", ROOT_HANDLER },

	/* s390. */
	{ "do_io_irq", OUTER_ENTRY_CODE },
	{ "do_ext_irq", OUTER_ENTRY_CODE },
	{ "do_irq_async", ROOT_HANDLER },

	/* loongarch and mips. */
	{ "do_vint", OUTER_ENTRY_CODE },
	{ "handle_loongarch_irq", OUTER_ENTRY_CODE },
	{ "handle_cpu_irq", ROOT_HANDLER },
	{ "plat_irq_dispatch", OUTER_ENTRY_CODE },
	{ "do_domain_IRQ", OUTER_ENTRY_CODE },

	{ "irqentry_exit*", TRAIT_EXIT_CODE },
	{ "*irqentry_exit_cond_resched", TRAIT_AFTER_INTERRUPT },
	{ "preempt_schedule_irq", TRAIT_AFTER_INTERRUPT },
	{ "arm64_preempt_schedule_irq", TRAIT_AFTER_INTERRUPT },
	{ "__hrtimer_rearm_deferred", TRAIT_AFTER_INTERRUPT },

	/* __schedule() is rarely traced, so a preemption shows as the calls that it makes. */
	{ "rcu_note_context_switch", TRAIT_STARTS_INTERRUPTION },
	{ "finish_task_switch", TRAIT_SWITCHES_IN },
	{ "schedule", TRAIT_SLEEPS },
	{ "schedule_idle", TRAIT_SLEEPS },
	{ "schedule_timeout*", TRAIT_SLEEPS },
	{ "schedule_hrtimeout*", TRAIT_SLEEPS },
	{ "io_schedule*", TRAIT_SLEEPS },
	{ "preempt_schedule*", TRAIT_SLEEPS },
	{ "do_task_dead", TRAIT_DIES },
};

unsigned int traits_learn(struct traits *traits, const char *name)
{
	unsigned int found = TRAIT_KNOWN;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (pattern_matches(known[i].pattern, name, NULL))
			found |= known[i].traits;
	}
	/* Without memory the answer is still right, only not kept. */
	if (!array_reserve(&traits->by_name, &traits->capacity, intern_id(name) + 1))
		traits->by_name[intern_id(name)] = found;
	return found;
}

void traits_clear(struct traits *traits)
{
	free(traits->by_name);
	*traits = (struct traits){};
}

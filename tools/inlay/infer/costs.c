// SPDX-License-Identifier: GPL-2.0-only
/* Ranks the ways in which a call can come about, from the commonest to the rarest. */
#include "infer/costs.h"

#include <string.h>

#include "symbols/kernel.h"

/* Only the order of these matters, and which of them lie within ALIGN_MARGIN of each other. */
enum {
	COST_DIRECT = 0,
	COST_BEHIND_UNTRACED = 0,
	COST_INDIRECT = 2,
	COST_INDIRECT_UNSEEN = 2, /* the pointer led to an untraced function */
	COST_EXCEPTION = 3,
	COST_REPATCHED = 4, /* a static or paravirt call has a new target */
	COST_INDIRECT_BEHIND_UNTRACED = 4,
	COST_BEHIND_INDIRECT = 5,
	COST_TRAP = 6,
	COST_PROBE = 7,
	COST_SKIPPED = COST_MISFIT,
	COST_STRAY = COST_MISFIT + 2,
};

int cost_of_passing(struct reach *reach, const struct flow_node *node)
{
	const struct flow *flow;
	int err;

	if (node->kind == FLOW_TRAP)
		return COST_TRAP;
	if (node->kind == FLOW_INDIRECT)
		return COST_INDIRECT_UNSEEN;
	if (node->kind != FLOW_DIRECT)
		return 0;
	if (!reach_looks_through(reach, node->target))
		return node->target->code ? COST_SKIPPED : COST_INDIRECT_UNSEEN;
	if (node->target->has_hook)
		return 0;
	err = flow_get(reach->program, node->target, &flow);
	if (err)
		return err;
	return flow->complete && !flow->returns ? COST_TRAP : 0;
}

int cost_of_calling(struct reach *reach, const struct flow_node *node, const char *name,
		    struct price *ret)
{
	int behind = REACH_NO;

	if (reach_looks_through(reach, node->target))
		behind = reach_behind(reach, node->target, name);
	if (behind < 0)
		return behind;

	if (node->target && node->target->name == name)
		ret->once = COST_DIRECT;
	else if (node->kind == FLOW_INDIRECT)
		ret->once = COST_INDIRECT;
	else if (node->kind == FLOW_PATCHED)
		ret->once = COST_REPATCHED;

	if (behind == REACH_YES || (behind == REACH_PERHAPS && reach->mostly_hidden))
		ret->again = COST_BEHIND_UNTRACED;
	else if (behind == REACH_PERHAPS)
		ret->again = COST_INDIRECT_BEHIND_UNTRACED;
	else if (node->kind == FLOW_PROBES)
		ret->again = COST_PROBE;
	else if (node->kind != FLOW_DIRECT || !node->target || !node->target->code)
		ret->again = COST_BEHIND_INDIRECT;
	return 0;
}

/* The code through which exceptions and preemptions arrive. */
static const char *const entry_points[] = {
	"preempt_schedule_notrace",
	"preempt_schedule_irq",
	/* x86 from Linux 5.8. */
	"exc_page_fault",
	"exc_general_protection",
	"exc_invalid_op",
	"exc_int3",
	"exc_debug",
	"exc_nmi",
	"common_interrupt",
	"sysvec_apic_timer_interrupt",
	"sysvec_reschedule_ipi",
	"sysvec_kvm_posted_intr_ipi",
	/* x86 before that. */
	"page_fault",
	"async_page_fault",
	/* arm64. */
	"el1h_64_sync_handler",
	"el1h_64_irq_handler",
	"el1_sync_handler",
};

int cost_of_straying(struct reach *untraced, const char *name)
{
	struct object *vmlinux = symbols_kernel(untraced->program->symbols)->vmlinux;

	/* On arm64 the tracer's own clock, if that is "mono", makes this call at every record. */
	if (strcmp(name, "arch_counter_read") == 0)
		return COST_EXCEPTION;
	for (size_t i = 0; vmlinux && i < ARRAY_SIZE(entry_points); i++) {
		struct flow_node entry = {};
		const struct symbol *symbol;
		int leads, err = object_find_global(vmlinux, entry_points[i], &symbol);

		if (!err && symbol)
			err = program_routine_of(untraced->program, symbol, &entry.target);
		if (err)
			return err;
		leads = reach_leads_to(untraced, &entry, name);
		if (leads)
			return leads < 0 ? leads : COST_EXCEPTION;
	}
	return COST_STRAY;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/times.h"

static bool subtracts(const struct graph_config *config)
{
	return config->subtract.inner_ns != 0 || config->subtract.outer_ns != 0;
}

void times_init(struct times *times, const struct graph_config *config,
		const struct trace_info *info, struct graph_stats *stats)
{
	*times = (struct times){ .config = config, .info = info, .stats = stats };
	times->as_recorded = !subtracts(config) && config->sleep != SLEEP_ONLY;
}

static void tell_parent(struct call *call)
{
	struct call *parent = call->parent;

	if (call->flags & CALL_SWITCHES_IN) {
		if (parent) {
			parent->flags |= CALL_SLEEPS;
			parent->sleep_ns += call->sleep_ns;
		}
		call->sleep_ns = 0;
	}
	if (parent && call->flags & CALL_INTERRUPT)
		parent->flags |= CALL_INTERRUPTED;
	if (parent)
		parent->nr_callees++;
}

/* Whole nanoseconds that add up to the true cost over many calls. */
static int64_t tracer_cost_in(struct times *times, const struct call *call)
{
	const struct tracer_cost *cost = &times->config->subtract;
	double exact = times->rounding_ns + cost->inner_ns + cost->outer_ns * call->nr_callees;
	int64_t whole = (int64_t)exact;

	times->rounding_ns = exact - whole;
	return whole;
}

static int64_t sleep_in(const struct times *times, const struct call *call, int64_t self_ns)
{
	unsigned int content = times->info->content;

	if (content & TRACE_NO_SLEEP_TIME)
		return 0;
	if (content & TRACE_HAS_SWITCHES)
		return min(call->sleep_ns, max(call->duration_ns - call->callees_ns, (int64_t)0));
	/* The scheduler's own time cannot be told from the wait, and is far shorter. */
	if (call->flags & CALL_SLEEPS || (call->flags & CALL_MAY_SLEEP && !call->nr_callees))
		return self_ns;
	return 0;
}

/* Whether the call's time is left out, and not even given to a caller. */
static bool is_unselected(const struct call *call)
{
	return (call->flags & (CALL_IN_ROOT | CALL_UNSELECTED)) != CALL_IN_ROOT;
}

int times_settle(struct times *times, struct call *call, int64_t *ret)
{
	const struct graph_config *config = times->config;
	int64_t self_ns = call->duration_ns - call->callees_ns, sleep_ns;

	tell_parent(call);
	*ret = 0;
	if (!(call->flags & CALL_HAS_DURATION))
		return 0;

	if (config->observer && !call->sleep_ns &&
	    !(call->flags &
	      (CALL_SLEEPS | CALL_MAY_SLEEP | CALL_INTERRUPTED | CALL_IN_INTERRUPT))) {
		int err = overhead_observe(config->observer, call->func, self_ns, call->nr_callees);

		if (err)
			return err;
	}
	if (is_unselected(call))
		return 0;

	if (subtracts(config))
		self_ns -= tracer_cost_in(times, call);
	sleep_ns = sleep_in(times, call, self_ns);
	times->stats->sleep_ns += sleep_ns;
	if (call->flags & CALL_IN_INTERRUPT) {
		times->stats->irq_ns += self_ns - sleep_ns;
		if (config->irqs == IRQS_DROP)
			return 0;
	}

	if (config->sleep == SLEEP_KEEP)
		*ret = self_ns;
	else
		*ret = config->sleep == SLEEP_DROP ? self_ns - sleep_ns : sleep_ns;
	return 0;
}

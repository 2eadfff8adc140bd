// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/times.h"

#include <errno.h>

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

void times_clear(struct times *times)
{
	map_clear(&times->debts);
	arena_clear(&times->arena);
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

/* The part of @self_ns for which the recorded switches had the task off the CPU. */
static int64_t recorded_sleep_in(const struct times *times, const struct call *call,
				 int64_t self_ns)
{
	if ((times->info->content & (TRACE_NO_SLEEP_TIME | TRACE_HAS_SWITCHES)) !=
	    TRACE_HAS_SWITCHES)
		return 0;
	return min(call->sleep_ns, max(self_ns, (int64_t)0));
}

/* Without switches, the scheduler's own time cannot be told from the wait, and is far shorter. */
static bool is_all_sleep(const struct times *times, const struct call *call)
{
	if (times->info->content & (TRACE_NO_SLEEP_TIME | TRACE_HAS_SWITCHES))
		return false;
	return call->flags & CALL_SLEEPS || (call->flags & CALL_MAY_SLEEP && !call->nr_callees);
}

/*
 * Noise leaves many calls shorter than their cost. To stop each at zero would inflate every sum, so
 * the function's next calls pay what is missing. None pays more than its own cost again, or a slow
 * call could vanish. This is settled here, before any filter or view, so that all have one figure.
 */
static int subtract_cost(struct times *times, const struct call *call, struct self_time *time)
{
	int64_t cost_ns = tracer_cost_in(times, call), *debt_ns;

	time->signed_ns -= cost_ns;
	time->ns = time->signed_ns;
	if (times->config->signed_times)
		return 0;

	debt_ns = map_get(&times->debts, map_key(call->func), 0);
	if (!debt_ns) {
		debt_ns = arena_alloc(&times->arena, sizeof(*debt_ns));
		if (!debt_ns || map_put(&times->debts, map_key(call->func), 0, debt_ns))
			return -ENOMEM;
	}
	time->ns = max(time->signed_ns - min(*debt_ns, cost_ns), (int64_t)0);
	*debt_ns += time->ns - time->signed_ns;
	return 0;
}

/* Whether the call's time is left out, and not even given to a caller. */
static bool is_unselected(const struct call *call)
{
	return (call->flags & (CALL_IN_ROOT | CALL_UNSELECTED)) != CALL_IN_ROOT;
}

int times_settle(struct times *times, struct call *call, struct self_time *ret)
{
	const struct graph_config *config = times->config;
	int64_t self_ns = call->duration_ns - call->callees_ns;
	struct self_time running, asleep;

	tell_parent(call);
	*ret = (struct self_time){};
	if (!(call->flags & CALL_HAS_DURATION))
		return 0;

	if (config->observer && !call->sleep_ns &&
	    !(call->flags &
	      (CALL_SLEEPS | CALL_MAY_SLEEP | CALL_INTERRUPTED | CALL_IN_INTERRUPT))) {
		int err = overhead_observe(config->observer, call->func, self_ns, call->nr_callees);

		if (err)
			return err;
	}

	asleep.ns = asleep.signed_ns = recorded_sleep_in(times, call, self_ns);
	running.ns = running.signed_ns = self_ns - asleep.ns;
	if (subtracts(config) && subtract_cost(times, call, &running))
		return -ENOMEM;
	if (is_unselected(call))
		return 0;
	if (is_all_sleep(times, call)) {
		asleep = running;
		running = (struct self_time){};
	}

	times->stats->sleep_ns += asleep.ns;
	if (call->flags & CALL_IN_INTERRUPT) {
		times->stats->irq_ns += running.ns;
		if (config->irqs == IRQS_DROP)
			return 0;
	}

	if (config->sleep != SLEEP_ONLY)
		*ret = running;
	if (config->sleep != SLEEP_DROP) {
		ret->ns += asleep.ns;
		ret->signed_ns += asleep.signed_ns;
	}
	return 0;
}

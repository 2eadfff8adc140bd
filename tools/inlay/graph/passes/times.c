// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/times.h"

#include <errno.h>

static bool subtracts(const struct graph_config *config)
{
	return config->subtract.inner_ns != 0 || config->subtract.outer_ns != 0;
}

void times_clear(struct times *times)
{
	map_clear(&times->debts);
	arena_clear(&times->arena);
}

static void tell_parent(struct call *call)
{
	struct call *parent = call->parent;

	if (!parent)
		return;
	if (call->role.switches_in) {
		parent->times.sleeps = true;
		parent->sleep_ns += call->sleep_ns;
	}
	parent->times.interrupted |= call->role.interrupt;
	parent->times.nr_callees++;
}

/* Whole nanoseconds that add up to the true cost over many calls. */
static int64_t tracer_cost_in(struct times *times, const struct call *call)
{
	const struct tracer_cost *cost = &times->config->subtract;
	double exact = times->rounding_ns + cost->inner_ns +
		       cost->outer_ns * call->times.nr_callees;
	int64_t whole = (int64_t)exact;

	times->rounding_ns = exact - whole;
	return whole;
}

/* The part of @self_ns for which the recorded switches had the task off the CPU. */
static int64_t recorded_sleep_in(const struct times *times, int64_t sleep_ns, int64_t self_ns)
{
	if ((times->info->content & (TRACE_NO_SLEEP_TIME | TRACE_HAS_SWITCHES)) !=
	    TRACE_HAS_SWITCHES)
		return 0;
	return min(sleep_ns, max(self_ns, (int64_t)0));
}

/* Without switches, the scheduler's own time cannot be told from the wait, and is far shorter. */
static bool is_all_sleep(const struct times *times, const struct call *call)
{
	if (times->info->content & (TRACE_NO_SLEEP_TIME | TRACE_HAS_SWITCHES))
		return false;
	return call->times.sleeps || (call->role.may_sleep && !call->times.nr_callees);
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

	debt_ns = map_get_or_new(&times->debts, map_key(call->func), 0, &times->arena,
				 sizeof(*debt_ns));
	if (!debt_ns)
		return -ENOMEM;
	time->ns = max(time->signed_ns - min(*debt_ns, cost_ns), (int64_t)0);
	*debt_ns += time->ns - time->signed_ns;
	return 0;
}

/* Divides *@time into running and asleep, and leaves in it what was asked for. */
static noinline int apply_options(struct times *times, const struct call *call, int64_t sleep_ns,
				  struct self_time *time)
{
	const struct graph_config *config = times->config;
	int64_t asleep_ns = recorded_sleep_in(times, sleep_ns, time->ns);
	struct self_time asleep = { asleep_ns, asleep_ns };
	struct self_time running = { time->ns - asleep_ns, time->ns - asleep_ns };

	time->ns = time->signed_ns = 0;
	if (subtracts(config) && subtract_cost(times, call, &running))
		return -ENOMEM;
	/* Such time is not even given to a caller. */
	if (!call->filter.in_root || call->off_target)
		return 0;
	if (is_all_sleep(times, call)) {
		asleep = running;
		running = (struct self_time){};
	}

	times->stats->sleep_ns += asleep.ns;
	if (call->role.in_interrupt) {
		times->stats->irq_ns += running.ns;
		if (config->irqs == IRQS_DROP)
			return 0;
	}
	if (config->sleep != SLEEP_ONLY)
		*time = running;
	if (config->sleep != SLEEP_DROP) {
		time->ns += asleep.ns;
		time->signed_ns += asleep.signed_ns;
	}
	return 0;
}

int times_settle(struct times *times, struct call *call, struct self_time *ret)
{
	const struct graph_config *config = times->config;
	int64_t self_ns = call->has_duration ? call->duration_ns - call->callees_ns : 0;
	int64_t sleep_ns = call->role.switches_in ? 0 : call->sleep_ns;
	bool only_ran = !sleep_ns && !call->times.sleeps && !call->role.may_sleep &&
			!call->role.in_interrupt;

	tell_parent(call);
	*ret = (struct self_time){ self_ns, self_ns };
	if (!call->has_duration)
		return 0;
	if (config->observer && only_ran && !call->times.interrupted &&
	    overhead_observe(config->observer, call->func, self_ns, call->times.nr_callees))
		return -ENOMEM;
	if (only_ran && call->filter.selected && !subtracts(config) && config->sleep != SLEEP_ONLY)
		return 0;
	return apply_options(times, call, sleep_ns, ret);
}

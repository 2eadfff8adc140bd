// SPDX-License-Identifier: GPL-2.0-only
#include "session/catch/spikes.h"

#include <errno.h>

#include "trace/facts.h"
#include "util/text/units.h"

bool source_is_watch(const struct source *source)
{
	return source->ops->read_spike && trace_info_fact(&source->info, FACT_WATCH);
}

/* Returns 1, 0 at the end, or a negative errno. */
static int take_next(struct source *source, struct stack_resolver *resolver,
		     struct spike_sink *sink)
{
	struct arena scratch __cleanup(arena_clear) = {};
	struct arena *arena = sink->keep ?: &scratch;
	struct explained_spike explanation;
	struct spike spike;
	int err = source_read_spike(source, arena, &spike);

	if (err <= 0)
		return err;
	err = spike_explain(&spike, resolver, arena, &explanation);
	if (!err)
		err = sink->add(sink, &explanation);
	return err ? err : 1;
}

int spikes_run(struct source *source, struct symbols *symbols, struct spike_sink *sink)
{
	struct stack_resolver *resolver __cleanup(stack_resolver_release) = NULL;
	int more;

	if (stack_resolver_new(symbols, &resolver))
		return -ENOMEM;
	do
		more = take_next(source, resolver, sink);
	while (more > 0);
	return more;
}

static bool get_count(const struct source *source, const char *key, uint64_t *ret)
{
	return !parse_uint(trace_info_fact(&source->info, key) ?: "", ret);
}

bool spikes_get_totals(const struct source *source, struct watch_totals *ret)
{
	return get_count(source, FACT_WATCH_CALLS, &ret->nr_calls) &&
	       get_count(source, FACT_WATCH_SLOW, &ret->nr_slow) &&
	       get_count(source, FACT_WATCH_UNEXPLAINED, &ret->nr_unexplained) &&
	       get_count(source, FACT_WATCH_OWN, &ret->nr_own) &&
	       get_count(source, FACT_WATCH_LOST, &ret->nr_lost) &&
	       get_count(source, FACT_WATCH_THRESHOLD_NS, &ret->threshold_ns);
}

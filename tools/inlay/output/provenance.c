// SPDX-License-Identifier: GPL-2.0-only
#include "output/provenance.h"

#include <errno.h>
#include <inttypes.h>

#include "util/containers/intern.h"
#include "util/io/writer.h"
#include "util/text/units.h"

__printf(2, 3) static int add(struct strlist *list, const char *format, ...)
{
	struct writer text __cleanup(writer_clear) = {};
	const char *phrase;
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);
	phrase = writer_string(&text) ? intern(text.data) : NULL;
	return phrase ? strlist_add(list, phrase) : -ENOMEM;
}

static int add_count(struct strlist *list, uint64_t count, const char *thing, const char *rest)
{
	return count ? add(list, "%" PRIu64 " %s%s %s", count, thing, plural(count), rest) : 0;
}

const char *provenance_doubt(const struct provenance *run)
{
	double error_ns, subtracted_ns, left_ns;

	if (!run->subtracted || run->sleep == SLEEP_ONLY)
		return NULL;
	error_ns = run->subtracted->error_ns * (double)run->stats->nr_charged;
	subtracted_ns = (run->subtracted->inner_ns + run->subtracted->outer_ns) *
			(double)run->stats->nr_charged;
	left_ns = (double)graph_stats_running_ns(run->stats, run->sleep);
	if (!subtraction_is_doubtful(error_ns, subtracted_ns, left_ns))
		return NULL;
	return intern_printf(
		"these times cannot be trusted: the error of the subtraction, %s, %s the %s that is left on the CPU",
		format_ns(error_ns).text, error_ns > left_ns ? "exceeds" : "is a large part of",
		format_ns(max(left_ns, 0.0)).text);
}

static int add_tracer_cost(struct strlist *list, const struct provenance *run)
{
	const struct tracer_cost *cost = run->subtracted;
	double per_call = cost ? cost->inner_ns + cost->outer_ns : 0;

	if (cost && per_call > 0)
		return add(list, "the tracer's cost is subtracted: %s a call, ± %s in all",
			   format_ns(per_call).text,
			   format_ns(cost->error_ns * (double)run->stats->nr_charged).text);
	if (run->tracer_share >= 0)
		return add(list, "about %.0f%% of this time is the tracer's own",
			   100 * run->tracer_share);
	return add(list, "the tracer's share in this time is not known");
}

static int add_sampling(struct strlist *list, const struct sampling *sampling)
{
	if (!sampling->hz)
		return add(list, "sampled by %s", sampling->counters[0].name);
	return add(list, "sampled by %s at %" PRIu64 " Hz", sampling->counters[0].name,
		   sampling->hz);
}

int provenance_conditions(const struct provenance *run, bool timed, struct strlist *list)
{
	int err = 0;

	if (run->samples)
		err = add_sampling(list, &run->info->sampling);
	else if (timed && run->sleep != SLEEP_ONLY)
		err = add_tracer_cost(list, run);
	if (!err && run->irqs == IRQS_DROP)
		err = add(list, "without interrupts");
	if (!err && timed && run->sleep != SLEEP_KEEP)
		err = add(list, "%s time off the CPU",
			  run->sleep == SLEEP_DROP ? "without" : "only");
	err = err ?: add_count(list, run->stats->nr_inferred, "call site", "inferred");
	if (!err && run->info->release)
		err = add(list, "Linux %s", run->info->release);
	return err;
}

static int add_sampling_faults(const struct provenance *run, struct strlist *list)
{
	const struct sampling *sampling = &run->info->sampling;

	if (add_count(list, sampling->nr_lost, "sample", "lost: times are too low") ||
	    add_count(list, sampling->nr_throttles, "pause",
		      "in sampling, made by the kernel: times are too low") ||
	    add_count(list, run->samples->nr_truncated, "stack", "cut: outer frames are missing") ||
	    add_count(list, run->samples->nr_unresolved, "sample",
		      "unresolved: inlined frames may be missing"))
		return -ENOMEM;
	return 0;
}

int provenance_faults(const struct provenance *run, bool timed, struct strlist *list)
{
	const struct graph_stats *stats = run->stats;
	const struct {
		uint64_t count;
		const char *thing, *rest;
	} faults[] = {
		{ stats->nr_lost + run->info->nr_unmarked_lost, "event",
		  "lost: calls are missing, and stacks may lack their outer frames" },
		{ stats->nr_uncounted_losses + stats->nr_omissions, "gap",
		  "of unknown size in the trace" },
		{ stats->nr_unresolved, "call", "unresolved: inlined frames may be missing" },
		{ timed ? stats->nr_unfinished : 0, "call",
		  "without an exit, so without self time" },
		{ stats->nr_at_limit, "call", "at a depth limit: callees may be missing" },
		{ stats->nr_ambiguous, "call", "of an ambiguous task: callers may be missing" },
		{ run->info->nr_unknown_lines, "line", "of the input not understood" },
	};
	const char *doubt = provenance_doubt(run);
	int err = run->samples ? add_sampling_faults(run, list) : 0;

	if (!err && doubt)
		err = add(list, "%s; --sample gives true times", doubt);
	for (size_t i = 0; !err && i < ARRAY_SIZE(faults); i++)
		err = add_count(list, faults[i].count, faults[i].thing, faults[i].rest);
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame_notes.h"

#include <errno.h>

#include "output/flame_svg.h"
#include "util/intern.h"
#include "util/units.h"

#define SEPARATOR " · "

static const char *default_title(const struct tree *tree, const struct flame_run *run)
{
	if (tree->config.weight == WEIGHT_SAMPLES)
		return "Flame graph";
	if (tree->config.weight == WEIGHT_CALLS)
		return "Kernel calls";
	return run->sleep == SLEEP_ONLY ? "Kernel time off the CPU" : "Kernel time";
}

static void write_tracer_cost(struct writer *out, const struct flame_run *run)
{
	const struct tracer_cost *cost = run->subtracted;
	double per_call = cost ? cost->inner_ns + cost->outer_ns : 0;

	if (per_call > 0)
		writer_printf(out, "the tracer's cost is subtracted: %s a call, ± %s in all",
			      format_ns(per_call).text,
			      format_ns(cost->error_ns * (double)run->stats->nr_charged).text);
	else if (run->tracer_share >= 0)
		writer_printf(out, "about %.0f%% of this time is the tracer's own",
			      100 * run->tracer_share);
	else
		writer_str(out, "the tracer's share in this time is not known");
}

static void write_trace_subtitle(struct writer *out, const struct tree *tree,
				 const struct flame_run *run)
{
	bool timed = tree->config.weight == WEIGHT_TIME;

	if (timed)
		writer_printf(out, "%s in ", format_ns((double)tree->top->total_ns).text);
	flame_amount_write(out, (double)tree->top->total_calls, "traced call");
	if (timed && run->sleep != SLEEP_ONLY) {
		writer_str(out, SEPARATOR);
		write_tracer_cost(out, run);
	}
	if (run->irqs == IRQS_DROP)
		writer_str(out, SEPARATOR "without interrupts");
	if (timed && run->sleep != SLEEP_KEEP)
		writer_str(out, run->sleep == SLEEP_DROP ? SEPARATOR "without time off the CPU" :
							   SEPARATOR "only time off the CPU");
	if (run->stats->nr_inferred) {
		writer_str(out, SEPARATOR);
		flame_amount_write(out, (double)run->stats->nr_inferred, "call site");
		writer_str(out, " inferred");
	}
	if (run->info->release)
		writer_printf(out, SEPARATOR "Linux %s", run->info->release);
}

static const char *make_subtitle(const struct tree *tree, const struct flame_run *run, bool reverse)
{
	struct writer text __cleanup(writer_clear) = {};

	if (tree->config.weight == WEIGHT_SAMPLES)
		flame_amount_write(&text, (double)tree->top->total_ns / (double)tree->scale,
				   "sample");
	else
		write_trace_subtitle(&text, tree, run);
	if (reverse)
		writer_str(&text, SEPARATOR "reversed: each frame is followed by its callers");
	return writer_string(&text) ? intern(text.data) : NULL;
}

static int warn_of(struct flame_page *page, uint64_t count, const char *thing, const char *rest)
{
	struct writer text __cleanup(writer_clear) = {};
	const char *warning;

	if (!count)
		return 0;
	flame_amount_write(&text, (double)count, thing);
	writer_printf(&text, " %s", rest);
	warning = writer_string(&text) ? intern(text.data) : NULL;
	return warning ? strlist_add(&page->warnings, warning) : -ENOMEM;
}

int flame_add_notes(struct flame_config *config, const struct tree *tree,
		    const struct flame_run *run)
{
	const struct graph_stats *stats = run->stats;
	bool timed = tree->config.weight == WEIGHT_TIME;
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
		{ run->info->nr_unknown_lines, "line", "of the input not understood" },
	};
	struct flame_page *page = &config->page;
	int err = 0;

	page->title = page->title ?: default_title(tree, run);
	page->subtitle = make_subtitle(tree, run, config->reverse);
	for (size_t i = 0; !err && i < ARRAY_SIZE(faults); i++)
		err = warn_of(page, faults[i].count, faults[i].thing, faults[i].rest);
	return page->subtitle ? err : -ENOMEM;
}

// SPDX-License-Identifier: GPL-2.0-only
/* What a view says on standard error once its output is complete. */
#include "session/session.h"

#include <inttypes.h>
#include <string.h>

#include "trace/facts.h"
#include "util/log.h"
#include "util/text/units.h"

/* With return addresses in it, a part of the file may be the kernel's own text. */
static void note_unused_vmlinux(const struct view *view)
{
	const struct trace_info *info = &view->source->info;

	if (info->content & TRACE_ANNOTATED && view->settings->debuginfo.vmlinux)
		log_message(info->content & TRACE_HAS_SITES ? LOG_WARNING : LOG_NOTE,
			    "%s has frames from inlay already, so -k adds none\n"
			    "if a part of it lacks them, put that in a file of its own",
			    info->name);
}

void view_note_fit(const struct view *view)
{
	const struct graph_stats *stats = &view->stats;
	struct symbols_fit fit;

	if (!view->symbols) {
		note_unused_vmlinux(view);
		return;
	}
	symbols_get_fit(view->symbols, &fit);
	if (!fit.path)
		return;
	if (stats->nr_inferred && !fit.build_id_checked &&
	    stats->nr_unresolved > stats->nr_calls / 2)
		log_warning(
			"most calls fit no place in %s: if it is of another build, the inferred frames are wrong\n"
			"name the traced kernel's files with -k and --modules, or use --no-inline",
			fit.path);
	if (fit.build_id_checked)
		log_note("%s has the traced kernel's build ID", fit.path);
	else if (fit.nr_sizes_checked)
		log_note("%s: checked by %" PRIu64
			 " symbol size%s only, as the trace has no build ID",
			 fit.path, fit.nr_sizes_checked, plural(fit.nr_sizes_checked));
	else if (view->stats.nr_inferred)
		log_note(
			"%s: checked only by the calls its code can make, as the trace has no build ID or symbol sizes",
			fit.path);
	else
		log_note("%s: not checked, as the trace has no build ID or symbol sizes", fit.path);
}

static void note_times(const struct view *view)
{
	const struct tracer_cost *cost = &view->cost;
	double each_ns = cost->inner_ns + cost->outer_ns, share = view_tracer_share(view);
	const char *how = view->source->info.cost.inner_ns > 0 ? "measured" : "estimated";
	uint64_t nr_calls = view->stats.nr_charged;

	if (share >= 0 && view->needs & VIEW_TIMES)
		log_note(
			"about %.0f%% of these times is the tracer's own (%s a call, %s); see --overhead=subtract",
			100 * share, format_ns(each_ns).text, how);
	else if (view->settings->overhead == OVERHEAD_SUBTRACT && each_ns > 0)
		log_note(
			"subtracted %s of tracing (%.0f ns in each call and %.0f ns in its parent, %s); %s +/- %s remain",
			format_ns(view_tracer_ns(view) - view->stats.unpaid_ns).text,
			cost->inner_ns, cost->outer_ns, how, format_ns(view->stats.total_ns).text,
			format_ns(cost->error_ns * nr_calls).text);
	/* A little is always left over when the trace ends. */
	if (view->stats.unpaid_ns > view->stats.total_ns / 20)
		log_note(
			"%s more could not be subtracted, as some functions took less than that cost\n"
			"the cost varied in this run, so trust only times that are well above it",
			format_ns(view->stats.unpaid_ns).text);
}

static void note_depth_limit(const struct graph_stats *stats)
{
	if (!stats->nr_at_limit)
		return;
	log_warning("%" PRIu64 " call%s at the depth limit of %s, %d frames: "
		    "callees may be missing there, and their time counted as self time\n"
		    "to see them, record with -G and a function further down",
		    stats->nr_at_limit, plural(stats->nr_at_limit),
		    stats->limit_is_sure ? "the kernel" : "some kernels", stats->limit_frames);
}

static void note_ambiguous(const struct graph_stats *stats)
{
	if (!stats->nr_ambiguous_switches)
		return;
	log_warning("%" PRIu64 " ambiguous call%s without callers or exit: in %" PRIu64
		    " place%s a task came to a CPU, and several open stacks fit it\n"
		    "record with the funcgraph-proc option, which names each line's task",
		    stats->nr_ambiguous, plural(stats->nr_ambiguous), stats->nr_ambiguous_switches,
		    plural(stats->nr_ambiguous_switches));
}

static void note_gaps(const struct graph_stats *stats)
{
	if (stats->nr_inferred)
		log_note("the sites of %" PRIu64 " call%s are inferred from the machine code",
			 stats->nr_inferred, plural(stats->nr_inferred));
	if (stats->nr_unfinished)
		log_note("%" PRIu64 " call%s without an exit, and so without own time",
			 stats->nr_unfinished, plural(stats->nr_unfinished));
	if (stats->nr_stray_exits)
		log_message(
			stats->nr_stray_exits > stats->nr_entries ? LOG_WARNING : LOG_NOTE,
			"%" PRIu64 " exit%s without an entry, and so not counted%s",
			stats->nr_stray_exits, plural(stats->nr_stray_exits),
			stats->nr_stray_exits > stats->nr_entries ?
				"\nif a part was traced with tracing_thresh, put it in a file of its own" :
				"");
	note_depth_limit(stats);
	note_ambiguous(stats);
	if (stats->nr_uncounted_losses)
		log_warning("events were lost in %" PRIu64
			    " place%s where the trace does not say how many",
			    stats->nr_uncounted_losses, plural(stats->nr_uncounted_losses));
	if (stats->nr_entries && !stats->nr_calls)
		log_warning("the filters take none of the trace's %" PRIu64 " call%s",
			    stats->nr_entries, plural(stats->nr_entries));
}

void summarize_stats(const struct graph_stats *stats)
{
	bool lost = stats->nr_lost || stats->nr_uncounted_losses || stats->nr_omissions;

	note_gaps(stats);
	/* -q drops this line unless something was lost, but it never reads as a warning. */
	log_message(lost ? LOG_ERROR : LOG_NOTE,
		    "%" PRIu64 " calls, %" PRIu64 " under inlined functions, %" PRIu64
		    " unresolved, %" PRIu64 " events lost",
		    stats->nr_calls, stats->nr_under_inlined, stats->nr_unresolved, stats->nr_lost);
}

int view_summarize(const struct view *view)
{
	const char *stopped = trace_info_fact(&view->source->info, FACT_STOPPED);

	view_note_fit(view);
	note_times(view);
	summarize_stats(&view->stats);
	return view->live && stopped && strcmp(stopped, "disk full") == 0 ? -ENOSPC : 0;
}

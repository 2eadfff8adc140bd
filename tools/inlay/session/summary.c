// SPDX-License-Identifier: GPL-2.0-only
#include "session/summary.h"

#include <inttypes.h>
#include <string.h>

#include "session/sample_summary.h"
#include "trace/facts.h"
#include "util/log.h"
#include "util/text/units.h"

/* With return addresses in it, a part of the file may be the kernel's own text. */
static void note_unused_vmlinux(const struct session *session)
{
	const struct trace_info *info = &session->source->info;

	if (info->content & TRACE_ANNOTATED && session->options->debuginfo.vmlinux)
		log_message(info->content & TRACE_HAS_SITES ? LOG_WARNING : LOG_NOTE,
			    "%s has frames from inlay already, so -k adds none\n"
			    "if a part of it lacks them, put that in a file of its own",
			    info->name);
}

void session_note_fit(const struct session *session)
{
	const struct graph_stats *stats = &session->stats;
	struct symbols_fit fit;

	if (!session->symbols) {
		note_unused_vmlinux(session);
		return;
	}
	symbols_get_fit(session->symbols, &fit);
	if (!fit.path)
		return;
	if (stats->nr_inferred && !fit.build_id_checked &&
	    stats->nr_unresolved > stats->nr_calls / 2)
		log_warning(
			"most calls fit no place in %s: if it is of another build, the inferred frames are wrong\n"
			"name the traced kernel's files with -k and --modules, or use --no-inline",
			fit.path);
	if (fit.nr_printed_misfits)
		log_warning("%" PRIu64 " of %" PRIu64 " frames do not fit the code of %s\n"
			    "if it is of another build, some inlined frames are wrong",
			    fit.nr_printed_misfits, fit.nr_printed_misfits + fit.nr_printed_checked,
			    fit.path);
	if (fit.build_id_checked)
		log_note("%s has the traced kernel's build ID", fit.path);
	else if (fit.nr_printed_checked)
		log_note("%s: checked by the places of %" PRIu64
			 " frame%s only, as the text has no build ID",
			 fit.path, fit.nr_printed_checked, plural(fit.nr_printed_checked));
	else if (fit.nr_sizes_checked)
		log_note("%s: checked by %" PRIu64
			 " symbol size%s only, as the trace has no build ID",
			 fit.path, fit.nr_sizes_checked, plural(fit.nr_sizes_checked));
	else if (session->stats.nr_inferred)
		log_note(
			"%s: checked only by the calls its code can make, as the trace has no build ID or symbol sizes",
			fit.path);
	else
		log_note("%s: not checked, as the trace has no build ID or symbol sizes", fit.path);
}

/* The tracer's cost in the times shown, or what was taken out of them. */
static double tracer_ns(const struct session *session)
{
	return session->cost.inner_ns * session->stats.nr_charged +
	       session->cost.outer_ns * session->stats.nr_charged_outer;
}

/* The tracer's share in the times shown, from 0 to 1; negative if unknown or subtracted. */
static double tracer_share(const struct session *session)
{
	double cost_ns = tracer_ns(session);

	if (session->sampled || session->options->overhead == OVERHEAD_SUBTRACT || cost_ns <= 0 ||
	    session->stats.total_ns <= 0 || session->options->sleep == SLEEP_ONLY)
		return -1;
	return min(cost_ns / session->stats.total_ns, 1.0);
}

struct provenance session_provenance(const struct session *session)
{
	const struct session_options *options = session->options;

	return (struct provenance){
		.info = &session->source->info,
		.stats = &session->stats,
		.samples = session->sampled ? &session->sample_stats : NULL,
		.subtracted = options->overhead == OVERHEAD_SUBTRACT && !session->sampled ?
				      &session->cost :
				      NULL,
		.tracer_share = tracer_share(session),
		.irqs = options->irqs,
		.sleep = options->sleep,
	};
}

static void note_times(const struct session *session)
{
	const struct tracer_cost *cost = &session->cost;
	double each_ns = cost->inner_ns + cost->outer_ns, share = tracer_share(session);
	const char *how = session->source->info.cost.inner_ns > 0 ? "measured" : "estimated";
	uint64_t nr_calls = session->stats.nr_charged;

	if (share >= 0 && session->needs & NEEDS_TIMES)
		log_note(
			"about %.0f%% of these times is the tracer's own (%s a call, %s); --sample gives true times, and --overhead=subtract an estimate",
			100 * share, format_ns(each_ns).text, how);
	else if (session->options->overhead == OVERHEAD_SUBTRACT && each_ns > 0)
		log_note(
			"subtracted %s of tracing (%.0f ns in each call and %.0f ns in its parent, %s); %s +/- %s remain",
			format_ns(tracer_ns(session) - session->stats.unpaid_ns).text,
			cost->inner_ns, cost->outer_ns, how,
			format_ns(session->stats.total_ns).text,
			format_ns(cost->error_ns * nr_calls).text);
	/* A little is always left over when the trace ends. */
	if (session->stats.unpaid_ns > session->stats.total_ns / 20)
		log_note(
			"%s more could not be subtracted, as some functions took less than that cost\n"
			"the cost varied in this run, so trust only times that are well above it",
			format_ns(session->stats.unpaid_ns).text);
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

static void note_choice(const struct choice_stats *stats)
{
	if (stats->nr_unknown)
		log_warning("--where left out %" PRIu64 " call%s for want of a value that it needs",
			    stats->nr_unknown, plural(stats->nr_unknown));
	if (stats->nr_inlined)
		log_warning("--where left out %" PRIu64
			    " inlined call%s, whose arguments, result and duration are not traced\n"
			    "choose among the calls of a function that holds it; -F lists those",
			    stats->nr_inlined, plural(stats->nr_inlined));
	if (stats->nr_candidates)
		log_note("kept %" PRIu64 " of the %" PRIu64 " outermost call%s looked at",
			 stats->nr_chosen, stats->nr_candidates, plural(stats->nr_candidates));
}

static void note_gaps(const struct graph_stats *stats)
{
	note_choice(&stats->choice);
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

int session_summarize(const struct session *session)
{
	const char *stopped = trace_info_fact(&session->source->info, FACT_STOPPED);

	if (session->source->info.format == FORMAT_FOLDED)
		return 0;
	session_note_fit(session);
	if (!session->sampled)
		note_times(session);
	if (!session->sampled || session->stats.nr_entries)
		summarize_stats(&session->stats);
	if (session->sampled)
		summarize_samples(&session->source->info.sampling, &session->sample_stats);
	return session->live && stopped && strcmp(stopped, "disk full") == 0 ? -ENOSPC : 0;
}

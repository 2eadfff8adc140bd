// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/latency.h"

#include <inttypes.h>

#include "output/latency/histogram.h"
#include "output/latency/slowest.h"
#include "session/view.h"
#include "session/views/report.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/text/units.h"

struct latency_view {
	const struct latency_options *options;
	struct latency latency;
	const char *subject; /* for messages */
};

static int copy_patterns(struct strlist *to, const struct strlist *from)
{
	for (size_t i = 0; i < from->count; i++)
		if (strlist_add(to, from->items[i]))
			return -ENOMEM;
	return 0;
}

/*
 * -T stays a filter only where the kernel can hook the function alone: callees, interrupts and the
 * roots of -G have to be traced to be seen. Elsewhere the function becomes the root, so that the
 * summary and the tracer's share are those of its calls.
 */
static int select_function(struct latency_view *view, struct session_options *options)
{
	struct selection *selection = &options->selection;
	bool needs_callees = options->inputs.count || view->options->nr_slowest ||
			     options->irqs != IRQS_KEEP;

	view->subject = selection->trace.count == 1 ? selection->trace.items[0] : "the functions";
	if (copy_patterns(&view->latency.patterns, &selection->trace))
		return -ENOMEM;
	if (needs_callees && !selection->graph.count &&
	    copy_patterns(&selection->graph, &selection->trace))
		return -ENOMEM;
	if (selection->graph.count)
		strlist_clear(&selection->trace);
	/* These shorten graphs, and without --slowest there are none. */
	if (!view->options->nr_slowest) {
		selection->max_depth = selection->thresh_ns = 0;
		strlist_clear(&options->hide);
	}
	return 0;
}

struct inlined_copies {
	const char *name, *host; /* the first found */
	uint64_t nr_hosts;
};

static int note_copy(const struct function *inlined, const struct symbol *host, void *context)
{
	struct inlined_copies *copies = context;

	if (!copies->nr_hosts++) {
		copies->name = inlined->name;
		copies->host = host->function->name;
	}
	return 0;
}

/* Where the function was hooked alone, or never seen, only the debug info knows of its copies. */
static int find_copies(const struct latency_view *view, const struct session *session,
		       struct inlined_copies *copies)
{
	const struct latency *latency = &view->latency;
	int err = 0;

	if (!session->symbols || latency->nr_inlined ||
	    (!session->live && latency->histogram.moments.count))
		return 0;
	for (size_t i = 0; !err && i < latency->patterns.count; i++)
		err = symbols_list_inlined(session->symbols, latency->patterns.items[i], note_copy,
					   copies);
	return err;
}

static int check_result(const struct latency_view *view, const struct session *session)
{
	const struct latency *latency = &view->latency;
	const struct trace_info *info = &session->source->info;

	if (latency->histogram.moments.count)
		return 0;
	if (!session->live && session->stats.nr_entries && !(info->content & TRACE_HAS_DURATION))
		return log_fail(-ENODATA,
				"%s has no durations\ntrace with the funcgraph-duration option",
				info->name);
	if (latency->nr_inlined && !latency->nr_unfinished)
		return log_fail(-ENODATA,
				"%s has %s only inlined, and an inlined copy has no duration\n"
				"measure its caller; inlay profile gives a lower bound",
				info->name, view->subject);
	return 0;
}

static int summarize(void *context, const struct session *session)
{
	const struct latency_view *view = context;
	const struct latency *latency = &view->latency;
	const struct histogram *histogram = &latency->histogram;
	struct inlined_copies copies = {};
	int err = find_copies(view, session, &copies);

	if (!histogram->moments.count && !latency->nr_unfinished)
		log_warning("%s has no call of %s", session->source->info.name, view->subject);
	if (copies.nr_hosts)
		log_warning("%s is inlined into %" PRIu64
			    " function%s, such as %s; those calls are not counted",
			    copies.name, copies.nr_hosts, plural(copies.nr_hosts), copies.host);
	else if (latency->nr_inlined)
		log_warning("%s also ran inlined, at least %" PRIu64 " time%s; that is not counted",
			    view->subject, latency->nr_inlined, plural(latency->nr_inlined));
	else if (session->live && !session->symbols)
		log_note("inlined copies of %s, if there are any, are not counted", view->subject);

	if (latency->nr_unfinished)
		log_note("not counted: %" PRIu64 " call%s of %s with no exit",
			 latency->nr_unfinished, plural(latency->nr_unfinished), view->subject);
	if (!view->options->buckets.nanoseconds && histogram->moments.count &&
	    moments_mean(&histogram->moments) < NSEC_PER_USEC)
		log_note("these calls take less than a microsecond on average; -n shows more");
	return err ? err : session_summarize(session);
}

static int write_histogram(void *context, struct session *session, struct writer *out)
{
	struct latency_view *view = context;
	const struct latency_options *options = view->options;
	const struct report_options report = { isatty(out->fd) ? COLOR_AUTO : COLOR_NEVER,
					       .srcline = options->srcline };
	const struct graph_printer_config graphs = report_printer_config(&report, session, out);
	struct slowest slowest __cleanup(slowest_clear) = {};
	int err = session_run(session, slowest_sink(&slowest, &view->latency, options->nr_slowest));

	if (!err)
		err = check_result(view, session);
	if (err)
		return err;
	histogram_write(out, &view->latency.histogram, options->hide_empty);
	slowest_sort(&slowest);
	return slowest_write(&graphs, &slowest);
}

int latency_show(const struct latency_options *latency, struct session_options *options)
{
	struct latency_view state = { latency };
	struct view view = { .needs = NEEDS_TIMES,
			     .output = latency->output,
			     .write = write_histogram,
			     .summarize = summarize,
			     .context = &state };
	int err = histogram_init(&state.latency.histogram, &latency->buckets);

	if (latency->nr_slowest)
		view.needs |= NEEDS_LINES | NEEDS_EVERY_CALL |
			      (latency->srcline ? NEEDS_SOURCES : 0);
	if (!err)
		err = select_function(&state, options);
	if (!err)
		err = view_show(&view, options);
	latency_clear(&state.latency);
	return err;
}

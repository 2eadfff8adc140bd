// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "analysis/latency/latency.h"
#include "cmd/commands.h"
#include "cmd/report.h"
#include "output/latency/histogram.h"
#include "output/latency/slowest.h"
#include "util/clock.h"
#include "util/io/outfile.h"
#include "util/log.h"
#include "util/text/units.h"

struct latency_run {
	struct settings settings;
	struct histogram_config buckets;
	bool hide_empty, srcline;
	const char *output;

	struct latency latency;
	struct slowest slowest;
	const char *subject; /* for messages */
};

#define FIELD(name) offsetof(struct latency_run, name)

static const struct option_spec latency_options[] = {
	{ 'n', "use-nsec", NULL, OPTION_FLAG, FIELD(buckets.nanoseconds),
	  "count in nanoseconds, not in microseconds" },
	{ 0, "bucket-range", "N", OPTION_UINT, FIELD(buckets.range),
	  "buckets N units wide, not powers of two" },
	{ 0, "min-latency", "N", OPTION_UINT, FIELD(buckets.min),
	  "where they start (default: one range)" },
	{ 0, "max-latency", "N", OPTION_UINT, FIELD(buckets.max),
	  "where they end (default: 20 ranges later)" },
	{ 0, "hide-empty", NULL, OPTION_FLAG, FIELD(hide_empty), "leave out empty buckets" },
	{ 0, "slowest", "N", OPTION_UINT, FIELD(slowest.limit),
	  "trace the callees too, and print the graphs of the N slowest calls" },
	{ 0, "srcline", NULL, OPTION_FLAG, FIELD(srcline),
	  "in those graphs, add the file and line of each call" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write to FILE, not to standard output" },
	{},
};

static void latency_run_clear(struct latency_run *run)
{
	settings_clear(&run->settings);
	latency_clear(&run->latency);
	slowest_clear(&run->slowest);
}

static int make_buckets(const struct command *command, struct latency_run *run)
{
	const struct histogram_config *config = &run->buckets;
	int err;

	if (!config->range && (config->min || config->max))
		return usage_error(command, "--min-latency and --max-latency need --bucket-range");
	err = histogram_init(&run->latency.histogram, config);
	if (err == -EDOM)
		return usage_error(command, "--max-latency must be above the minimum, %" PRIu64,
				   config->min ?: config->range);
	if (err == -E2BIG)
		return usage_error(command, "that makes over %d buckets: raise --bucket-range",
				   HISTOGRAM_MAX_BUCKETS);
	return err;
}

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
static int choose_function(const struct command *command, struct latency_run *run)
{
	struct settings *settings = &run->settings;
	struct selection *selection = &settings->selection;
	bool live = !settings->arguments.operands.count;
	bool needs_callees = !live || run->slowest.limit || settings->irqs != IRQS_KEEP;
	int err;

	if (!selection->trace.count && !settings->list_functions)
		return usage_error(command, "name the function to measure with -T");
	if (run->slowest.limit && selection->graph.count)
		return usage_error(command, "--slowest starts its graphs at the function of -T, "
					    "so it takes no -G");
	run->subject = selection->trace.count == 1 ? selection->trace.items[0] : "the functions";

	err = copy_patterns(&run->latency.patterns, &selection->trace);
	/* Without a target, view_open() must still refuse: -G alone would trace every task. */
	if (!err && needs_callees && !selection->graph.count &&
	    (!live || settings_have_target(settings)))
		err = copy_patterns(&selection->graph, &selection->trace);
	if (selection->graph.count)
		strlist_clear(&selection->trace);
	/* These shorten graphs, and without --slowest there are none. */
	if (!run->slowest.limit) {
		selection->max_depth = selection->thresh_ns = 0;
		strlist_clear(&settings->hide);
	}
	return err;
}

static int take_call(const struct printed_call *call, void *context)
{
	struct latency_run *run = context;
	int counts = latency_counts(&run->latency, call->frame);

	if (counts <= 0)
		return counts;
	return slowest_offer(&run->slowest, call->task, call->frame, call->text, call->len);
}

static int measure(struct latency_run *run, struct view *view, struct writer *out)
{
	struct graph_printer *printer __cleanup(graph_printer_release) = NULL;
	struct graph_printer_config config = {
		.style = report_style(view),
		.info = &view->source->info,
		.symbols = view->symbols,
		.out = out,
		.take_call = take_call,
		.context = run,
	};
	int err;

	if (!run->slowest.limit)
		return view_run(view, latency_sink(&run->latency, NULL));

	config.style.srcline = run->srcline;
	config.style.color &= isatty(out->fd);
	err = graph_printer_new(&config, &printer);
	err = err ?: view_run(view, latency_sink(&run->latency, graph_printer_sink(printer)));
	return err ?: min(graph_printer_finish(printer), 0);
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
static int find_copies(const struct latency_run *run, const struct view *view,
		       struct inlined_copies *copies)
{
	const struct latency *latency = &run->latency;
	int err = 0;

	if (!view->symbols || latency->nr_inlined ||
	    (!view->live && latency->histogram.moments.count))
		return 0;
	for (size_t i = 0; !err && i < latency->patterns.count; i++)
		err = symbols_list_inlined(view->symbols, latency->patterns.items[i], note_copy,
					   copies);
	return err;
}

static int check_result(const struct latency_run *run, const struct view *view)
{
	const struct latency *latency = &run->latency;
	const struct trace_info *info = &view->source->info;

	if (latency->histogram.moments.count)
		return 0;
	if (!view->live && view->stats.nr_entries && !(info->content & TRACE_HAS_DURATION))
		return log_fail(-ENODATA,
				"%s has no durations\ntrace with the funcgraph-duration option",
				info->name);
	if (latency->nr_inlined && !latency->nr_unfinished)
		return log_fail(-ENODATA,
				"%s has %s only inlined, and an inlined copy has no duration\n"
				"measure its caller; inlay profile gives a lower bound",
				info->name, run->subject);
	return 0;
}

static int explain(const struct latency_run *run, const struct view *view)
{
	const struct latency *latency = &run->latency;
	const struct histogram *histogram = &latency->histogram;
	struct inlined_copies copies = {};
	int err = find_copies(run, view, &copies);

	if (!histogram->moments.count && !latency->nr_unfinished)
		log_warning("%s has no call of %s", view->source->info.name, run->subject);
	if (copies.nr_hosts)
		log_warning("%s is inlined into %" PRIu64
			    " function%s, such as %s; those calls are not counted",
			    copies.name, copies.nr_hosts, plural(copies.nr_hosts), copies.host);
	else if (latency->nr_inlined)
		log_warning("%s also ran inlined, at least %" PRIu64 " time%s; that is not counted",
			    run->subject, latency->nr_inlined, plural(latency->nr_inlined));
	else if (view->live && !view->symbols)
		log_note("inlined copies of %s, if there are any, are not counted", run->subject);

	if (latency->nr_unfinished)
		log_note("not counted: %" PRIu64 " call%s of %s with no exit",
			 latency->nr_unfinished, plural(latency->nr_unfinished), run->subject);
	if (!run->buckets.nanoseconds && histogram->moments.count &&
	    moments_mean(&histogram->moments) < NSEC_PER_USEC)
		log_note("these calls take less than a microsecond on average; -n shows more");
	return err;
}

static unsigned int needs_of(const struct latency_run *run)
{
	if (!run->slowest.limit)
		return VIEW_TIMES;
	return VIEW_TIMES | VIEW_LINES | VIEW_EVERY_CALL | (run->srcline ? VIEW_SOURCES : 0);
}

static int run_latency(const struct command *command, int argc, char **argv)
{
	struct latency_run run __cleanup(latency_run_clear) = {};
	struct outfile out __cleanup(outfile_discard) = {};
	struct view view __cleanup(view_close) = {};
	const struct option_group groups[] = {
		{ "The histogram of -T FUNCTION", latency_options, &run },
		VIEW_OPTION_GROUPS(&run.settings),
		{},
	};
	int err = settings_parse(&run.settings, command, groups, argc, argv);

	err = err ?: make_buckets(command, &run);
	err = err ?: choose_function(command, &run);
	err = err ?: view_open_output(&out, run.output, &run.settings);
	err = err ?: view_open(&view, command, &run.settings, needs_of(&run));
	if (err || !view.source)
		return err;

	err = measure(&run, &view, &out.writer) ?: check_result(&run, &view);
	if (err)
		return err;
	slowest_sort(&run.slowest);
	histogram_write(&out.writer, &run.latency.histogram, run.hide_empty);
	slowest_write(&out.writer, &run.slowest, &view.source->info);
	err = outfile_commit(&out) ?: explain(&run, &view);
	return err ?: view_summarize(&view);
}

const struct command cmd_latency = {
	.name = "latency",
	.summary = "print a histogram of one function's durations",
	.usage = "-T FUNCTION [OPTION...] FILE\n"
		 "-T FUNCTION [OPTION...] -- COMMAND\n",
	.examples = "inlay latency -T vfs_read -a --duration 10\n"
		    "inlay latency -T vfs_fsync --slowest 3 -- ./workload\n"
		    "inlay latency -T kfree -n --bucket-range 100 --hide-empty inlay.dat\n",
	.run = run_latency,
};

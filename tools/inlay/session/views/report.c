// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/report.h"

#include "session/summary.h"
#include "session/views/error_lines.h"
#include "session/views/errors.h"
#include "util/io/pager.h"

static bool uses_color(enum color_mode mode)
{
	const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");

	if (mode != COLOR_AUTO)
		return mode == COLOR_ALWAYS;
	return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool leaves_calls_out(const struct selection *selection)
{
	return selection_has_targets(selection) || selection->graph.count ||
	       selection->trace.count || selection->thresh_ns || selection_chooses_calls(selection);
}

struct graph_printer_config report_printer_config(const struct report_options *report,
						  const struct session *session, struct writer *out)
{
	const struct session_options *options = session->options;
	const struct graph_style style = {
		.color = uses_color(report->color),
		.srcline = report->srcline,
		.retaddr = options->graph_opts & GRAPH_OPT_RETADDR,
		.typed_retval = options->graph_opts & GRAPH_OPT_RETVAL,
		.hex_retval = options->graph_opts & GRAPH_OPT_RETVAL_HEX,
		.tail = options->graph_opts & GRAPH_OPT_TAIL,
		.verbose = options->graph_opts & GRAPH_OPT_VERBOSE,
		.own_times = options_change_times(options),
		.filtered = leaves_calls_out(&options->selection),
		.per_task = report->per_task,
	};

	return (struct graph_printer_config){ style, &session->source->info, session->symbols,
					      out };
}

static int print_graph(struct session *session, const struct graph_printer_config *config)
{
	struct graph_printer *printer __cleanup(graph_printer_release) = NULL;
	int err;

	if (graph_printer_new(config, &printer))
		return -ENOMEM;
	err = session_run(session, graph_printer_sink(printer));
	if (err)
		return err;
	return graph_printer_finish(printer);
}

static int page_graph(const struct report_options *report, struct session *session)
{
	struct writer out __cleanup(writer_clear) = {};
	const struct graph_printer_config config = report_printer_config(report, session, &out);
	struct pager pager = { .fd = STDOUT_FILENO };
	int err, pager_err;

	/* A workload may want the terminal for itself. */
	if (!report->no_pager && !report->json && !session->options->workload)
		pager_start(&pager);
	writer_init(&out, pager.fd, "standard output");
	if (report->brief || report->json)
		err = error_lines_print(session, report->error, report->json, &config.style, &out);
	else if (report->error)
		err = errors_print(session, report->error, &config);
	else
		err = print_graph(session, &config);
	if (!err)
		err = writer_flush(&out);
	if (err)
		session_close(session);
	pager_err = pager_finish(&pager);
	return pager_err ? pager_err : err;
}

int report_show(const struct report_options *report, struct session_options *options)
{
	struct session session __cleanup(session_close) = {};
	unsigned int needs = NEEDS_LINES | NEEDS_TIMES | NEEDS_EARLY_CHECK;
	bool names_lines = report->brief || report->json;
	int err;

	if (names_lines) {
		options->selection.all_values = true;
		options->debuginfo.prefers_code = true;
		needs &= ~NEEDS_TIMES;
	}
	if (report->error) {
		options->graph_opts |= GRAPH_OPT_RETVAL;
		options->max_failures = options->selection.first;
		options->selection.first = 0;
		needs |= NEEDS_SOURCES | NEEDS_WHOLE_CALLS;
	}
	if (report->srcline)
		needs |= NEEDS_SOURCES;
	if (report->compact)
		needs |= NEEDS_JOINED;

	err = session_open(&session, options, needs);
	if (err || !session.source)
		return err;
	if (report->error)
		err = errors_check_trace(&session, !names_lines);
	if (!err)
		err = page_graph(report, &session);
	if (err)
		return err;
	return session_summarize(&session);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/report.h"

#include <inttypes.h>

#include "cmd/commands.h"
#include "util/io/pager.h"
#include "util/log.h"
#include "util/text/errnames.h"
#include "util/text/units.h"

enum color_mode {
	COLOR_AUTO,
	COLOR_ALWAYS,
	COLOR_NEVER,
};

struct report {
	struct settings settings;
	enum color_mode color;
	bool srcline, per_task, compact, no_pager;
	int error;
};

static int parse_color(void *field, const char *value)
{
	static const char *const words[] = { "auto", "always", "never" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strcmp(value ?: "always", words[i]) == 0) {
			*(enum color_mode *)field = i;
			return 0;
		}
	}
	return -EINVAL;
}

static int parse_error(void *field, const char *value)
{
	uint64_t number;

	if (!value) {
		*(int *)field = ANY_ERROR;
		return 0;
	}
	value += *value == '-';
	if (parse_uint(value, &number))
		number = errno_by_name(value, strlen(value));
	if (!number || number > MAX_ERRNO)
		return -EINVAL;
	*(int *)field = number;
	return 0;
}

#define FIELD(name) offsetof(struct report, name)

static const struct option_spec report_options[] = {
	{ 0, "srcline", NULL, OPTION_FLAG, FIELD(srcline), "add the file and line of each call" },
	{ 0, "per-task", NULL, OPTION_FLAG, FIELD(per_task), "each task's graph in one piece" },
	{ 0, "compact", NULL, OPTION_FLAG, FIELD(compact),
	  "a chain of inlined frames on one line" },
	{ 0, "error", "[ERRNO]", OPTION_CUSTOM, FIELD(error),
	  "only the top-level calls that failed, with any error or one such as ENOENT; marks where it arose",
	  parse_error },
	{ 0, "color", "[auto|always|never]", OPTION_CUSTOM, FIELD(color),
	  "default: on a terminal, unless NO_COLOR is set", parse_color },
	{ 0, "no-pager", NULL, OPTION_FLAG, FIELD(no_pager), "do not page on a terminal" },
	{},
};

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
	       selection->trace.count || selection->thresh_ns;
}

struct graph_style report_style(const struct view *view)
{
	const struct settings *settings = view->settings;
	unsigned int opts = settings->graph_opts;

	return (struct graph_style){
		.color = uses_color(COLOR_AUTO),
		.retaddr = opts & GRAPH_OPT_RETADDR,
		.typed_retval = opts & GRAPH_OPT_RETVAL,
		.hex_retval = opts & GRAPH_OPT_RETVAL_HEX,
		.tail = opts & GRAPH_OPT_TAIL,
		.verbose = opts & GRAPH_OPT_VERBOSE,
		.own_times = settings->overhead != OVERHEAD_KEEP || settings->irqs != IRQS_KEEP ||
			     settings->sleep != SLEEP_KEEP,
		.filtered = leaves_calls_out(&settings->selection),
	};
}

static int check_return_values(const struct view *view)
{
	const struct trace_info *info = &view->source->info;

	if (!(info->content & TRACE_HAS_RETVAL))
		return log_fail(
			-ENODATA,
			"%s has no return values, which --error needs\n"
			"the kernel needs CONFIG_FUNCTION_GRAPH_RETVAL (Linux 6.5 or later)%s",
			info->name,
			info->format == FORMAT_TEXT ? ", and text the funcgraph-retval option" :
						      "");
	if (info->content & TRACE_FILTERED)
		log_warning(
			"%s was recorded with -T, -N, -g or depth=, so an error may start below its mark\n"
			"record without them, and give them to inlay report",
			info->name);
	if (!view->symbols)
		log_warning(
			"without debug info, a leftover in the register of a void function passes for an error\n%s",
			info->content & TRACE_ANNOTATED ?
				"inlay's own output is read without it: use the original trace" :
				"name the vmlinux of the traced kernel with -k");
	return 0;
}

static void explain_errors(const struct error_search *search, int64_t nr_printed)
{
	const char *name = errno_name(search->error);

	if (!name)
		name = search->error == ANY_ERROR ? "an error" : "that error";
	if (search->nr_hidden)
		log_note("thresh= or --hide leaves out %" PRIu64
			 " top-level call%s that failed with %s",
			 search->nr_hidden, plural(search->nr_hidden), name);
	else if (!nr_printed)
		log_note("no top-level call failed with %s\n"
			 "to look at the calls of an inner function, name it with -G",
			 name);
}

static int print_graph(const struct report *report, struct view *view, struct writer *out)
{
	struct graph_printer *printer __cleanup(graph_printer_release) = NULL;
	struct graph_printer_config config = { report_style(view), &view->source->info,
					       view->symbols, out };
	struct error_search search = { .error = report->error, .symbols = view->symbols };
	int64_t nr_printed;
	int err;

	config.style.color = uses_color(report->color);
	config.style.srcline = report->srcline;
	config.style.per_task = report->per_task;
	config.errors = report->error ? &search : NULL;
	err = graph_printer_new(&config, &printer) ?: view_run(view, graph_printer_sink(printer));
	if (err)
		return err;

	nr_printed = graph_printer_finish(printer);
	if (nr_printed < 0)
		return nr_printed;
	if (report->error)
		explain_errors(&search, nr_printed);
	return writer_flush(out);
}

static int page_graph(const struct report *report, struct view *view)
{
	struct pager pager = { .fd = STDOUT_FILENO };
	struct writer out __cleanup(writer_clear) = {};
	int err;

	/* A workload may want the terminal for itself. */
	if (!report->no_pager && !report->settings.arguments.workload)
		pager_start(&pager);
	writer_init(&out, pager.fd, "standard output");
	err = print_graph(report, view, &out);
	if (err)
		view_close(view);
	return pager_finish(&pager) ?: err;
}

static void report_clear(struct report *report)
{
	settings_clear(&report->settings);
}

int report_run(const struct command *command, int argc, char **argv, bool live_only)
{
	struct report report __cleanup(report_clear) = {};
	struct view view __cleanup(view_close) = {};
	struct settings *settings = &report.settings;
	const struct option_group groups[] = { { "The graph", report_options, &report },
					       VIEW_OPTION_GROUPS(settings),
					       {} };
	unsigned int needs = VIEW_LINES | VIEW_TIMES | VIEW_AS_IT_COMES;
	int err = settings_parse(settings, command, groups, argc, argv);

	if (err)
		return err;
	if (live_only && settings->arguments.operands.count)
		return usage_error(command,
				   "to trace '%s', put -- before it; to read it, use inlay report",
				   settings->arguments.operands.items[0]);
	if (report.error)
		settings->graph_opts |= GRAPH_OPT_RETVAL;
	needs |= report.srcline || report.error ? VIEW_SOURCES : 0;
	needs |= report.error ? VIEW_WHOLE_CALLS : 0;
	needs |= report.compact ? VIEW_JOINED : 0;

	err = view_open(&view, command, settings, needs);
	if (err || !view.source)
		return err;
	err = report.error ? check_return_values(&view) : 0;
	return err ?: page_graph(&report, &view) ?: view_summarize(&view);
}

static int run(const struct command *command, int argc, char **argv)
{
	return report_run(command, argc, argv, false);
}

const struct command cmd_report = {
	.name = "report",
	.summary = "print the call graph, with inlined functions",
	.usage = "[OPTION...] FILE\n[OPTION...] -- COMMAND",
	.examples = "inlay report -k vmlinux trace.txt\n"
		    "inlay report --per-task --compact --srcline inlay.dat\n"
		    "inlay report --error=ENOENT -- cat /missing\n"
		    "cat trace_pipe | inlay report -",
	.run = run,
};

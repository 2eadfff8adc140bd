// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/errors.h"

#include <inttypes.h>

#include "analysis/errors/failures.h"
#include "output/graph/task_spool.h"
#include "util/log.h"
#include "util/text/errnames.h"
#include "util/text/units.h"

struct errors_view {
	struct failures failures;
	const struct graph_printer_config *config;
};

int errors_check_trace(const struct session *session, bool needs_return_values)
{
	const struct trace_info *info = &session->source->info;

	if (needs_return_values && !(info->content & TRACE_HAS_RETVAL))
		return log_fail(
			-ENODATA,
			"%s has no return values, which --error needs\n"
			"the kernel needs CONFIG_FUNCTION_GRAPH_RETVAL (Linux 6.5 or later)%s\n"
			"--error --brief can do without them",
			info->name,
			info->format == FORMAT_TEXT ? ", and text the funcgraph-retval option" :
						      "");
	if (info->content & TRACE_FILTERED)
		log_warning(
			"%s was recorded with -T, -N, -g or depth=, so an error may start below its mark\n"
			"record without them, and give them to inlay report",
			info->name);
	if (!session->symbols)
		log_warning(
			"without debug info, a leftover in the register of a void function passes for an error\n%s",
			info->content & TRACE_ANNOTATED ?
				"inlay's own output is read without it: use the original trace" :
				"name the vmlinux of the traced kernel with -k");
	return 0;
}

void errors_note_missing(const struct error_search *search, uint64_t nr_printed)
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

static int print_failure(struct failures *failures, const struct call_tree *tree,
			 const struct error_origin *origin)
{
	const struct errors_view *view = container_of(failures, struct errors_view, failures);

	task_title_print(view->config->out, tree->task.comm, tree->task.pid);
	return graph_print_tree(view->config, tree, origin);
}

static int flush(struct sink *sink)
{
	return writer_flush(
		container_of(sink, struct errors_view, failures.collector.sink)->config->out);
}

int errors_print(struct session *session, int error, const struct graph_printer_config *config)
{
	struct errors_view view = {
		{ { error, session->symbols }, print_failure, session->options->max_failures },
		config
	};
	struct sink *sink = failures_sink(&view.failures);
	int err;

	sink->idle = flush;
	err = session_run(session, sink);
	if (!err)
		errors_note_missing(&view.failures.search, view.failures.count);
	failures_clear(&view.failures);
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/global_files.h"

#include <inttypes.h>

#include "util/log.h"

static void refuse_shared(struct ftrace *ftrace, const char *file)
{
	const char *user = *ftrace->others.running.text ? ftrace->others.running.text :
							  "another inlay";

	if (journal_error(ftrace->journal))
		return;
	if (ftrace->config->force)
		log_warning("%s is shared with the tracer of %s, whose trace may change", file,
			    user);
	else
		journal_fail(
			ftrace->journal,
			log_fail(
				-EBUSY,
				"function_graph is running in %s, and shares %s, which this run needs "
				"to set\nwait until it ends, or use --force",
				user, file));
}

/*
 * Before Linux 6.19 all buffers have one set of tracer options, even if each has its own files.
 * Only a write tells.
 */
static void set_tracer_option(struct ftrace *ftrace, enum part_stream stream, const char *file,
			      bool on)
{
	const char *value = on ? "1" : "0";
	bool is_shared;

	if (stream >= ftrace->nr_streams || !tracing_has(ftrace->tracing, file))
		return;
	if (journal_held_value(ftrace->journal, file))
		refuse_shared(ftrace, file);
	/* A new instance has the options of the top level. */
	if (file_value_is(ftrace->tracing, file, value))
		return;
	journal_save(ftrace->journal, file);
	journal_write(ftrace->journal, ftrace_path(ftrace, stream, file).text, value);
	is_shared = file_value_is(ftrace->tracing, file, value);
	if (journal_error(ftrace->journal) || ftrace_is_top_level(ftrace, stream))
		return;
	if (!is_shared)
		journal_forget(ftrace->journal);
	else if (*ftrace->others.running.text)
		refuse_shared(ftrace, file);
}

void global_files_set_options(struct ftrace *ftrace)
{
	set_tracer_option(ftrace, STREAM_GRAPH, "options/funcgraph-retaddr", ftrace->retaddr);
	set_tracer_option(ftrace, STREAM_GRAPH, "options/funcgraph-args", ftrace->args);
	set_tracer_option(ftrace, STREAM_GRAPH, "options/funcgraph-irqs", !ftrace->config->no_irqs);
	set_tracer_option(ftrace, STREAM_GRAPH, "options/sleep-time",
			  !ftrace->config->no_sleep_time);
	set_tracer_option(ftrace, STREAM_FUNCTION, "options/func_stack_trace", false);
	set_tracer_option(ftrace, STREAM_FUNCTION, "options/func-no-repeats", false);
	set_tracer_option(ftrace, STREAM_FUNCTION, "options/func-args", false);
}

/* The files that all users of function_graph share, with the values that a run gives them. */
struct global_files {
	struct assignment list[4];
	char depth[24];
};

/* Without @narrow they let all calls through. */
static void choose_values(const struct ftrace *ftrace, bool narrow, struct global_files *files)
{
	*files = (struct global_files){ {
		{ "tracing_thresh", "0" },
		{ "max_graph_depth", files->depth },
		{ "set_graph_function", narrow ? ftrace->filters->graph : "" },
		{ "set_graph_notrace", narrow ? ftrace->filters->nograph : "" },
	} };
	/* The kernel's depth counts the frames that other users hook, too. */
	snprintf(files->depth, sizeof(files->depth), "%" PRIu64,
		 narrow && !ftrace->others.any ? ftrace->filters->max_depth : 0);
}

/* A file that cannot be given its value without disturbing another user, or NULL. */
static const char *find_contested(const struct ftrace *ftrace, bool narrow)
{
	struct global_files files;

	choose_values(ftrace, narrow, &files);
	for (size_t i = 0; i < ARRAY_SIZE(files.list); i++) {
		const struct assignment *global = &files.list[i];

		if (journal_held_value(ftrace->journal, global->file))
			return global->file;
		if (*ftrace->others.running.text && tracing_has(ftrace->tracing, global->file) &&
		    !file_value_is(ftrace->tracing, global->file, global->value))
			return global->file;
	}
	return NULL;
}

void global_files_set(struct ftrace *ftrace, bool narrow)
{
	struct global_files files;

	choose_values(ftrace, narrow, &files);
	for (size_t i = 0; i < ARRAY_SIZE(files.list); i++) {
		if (tracing_has(ftrace->tracing, files.list[i].file))
			journal_set(ftrace->journal, files.list[i].file, files.list[i].value);
	}
}

void global_files_check(struct ftrace *ftrace)
{
	const char *contested = find_contested(ftrace, true);

	if (contested)
		refuse_shared(ftrace, contested);
}

bool global_files_can_widen(const struct ftrace *ftrace)
{
	return !find_contested(ftrace, false);
}

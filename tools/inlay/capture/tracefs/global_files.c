// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/global_files.h"

#include <inttypes.h>

#include "capture/tracefs/file_value.h"
#include "util/log.h"

static int refuse_shared(const struct setup *setup, const char *file)
{
	const char *user = *setup->others.running.text ? setup->others.running.text :
							 "another inlay";
	int err = tracing_check(setup->tracing);

	if (err)
		return err;
	if (setup->config->force) {
		log_warning("%s is shared with the tracer of %s, whose trace may change", file,
			    user);
		return 0;
	}
	return log_fail(-EBUSY,
			"function_graph is running in %s, and shares %s, which this run needs "
			"to set\nwait until it ends, or use --force",
			user, file);
}

/*
 * Before Linux 6.19 all buffers have one set of tracer options, even if each has its own files.
 * Only a write tells.
 */
static int set_tracer_option(struct setup *setup, enum part_stream stream, const char *file,
			     bool on)
{
	struct tracing_path path = setup_path(setup, stream, file);
	const char *value = on ? "1" : "0";
	int err;

	if (!tracing_has(setup->tracing, file))
		return 0;
	if (journal_is_held(setup->journal, file)) {
		err = refuse_shared(setup, file);
		if (err)
			return err;
	}
	/* A new instance has the options of the top level. */
	if (setting_is(setup->tracing, file, value))
		return 0;
	if (!*setup->buffers[stream].text)
		return journal_set(setup->journal, file, value);

	err = journal_save(setup->journal, file) ?: journal_write(setup->journal, path.text, value);
	if (err)
		return err;
	if (!setting_is(setup->tracing, file, value))
		return journal_forget(setup->journal);
	return *setup->others.running.text ? refuse_shared(setup, file) : 0;
}

int shared_set_options(struct setup *setup)
{
	const struct {
		const char *file;
		enum part_stream stream;
		bool on;
	} options[] = {
		{ "options/funcgraph-retaddr", STREAM_GRAPH, setup->retaddr },
		{ "options/funcgraph-args", STREAM_GRAPH, setup->args },
		{ "options/funcgraph-irqs", STREAM_GRAPH, !setup->config->no_irqs },
		{ "options/sleep-time", STREAM_GRAPH, !setup->config->no_sleep_time },
		{ "options/func_stack_trace", STREAM_FUNCTION, false },
		{ "options/func-no-repeats", STREAM_FUNCTION, false },
		{ "options/func-args", STREAM_FUNCTION, false },
	};
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(options); i++) {
		if (options[i].stream < setup->nr_streams)
			err = set_tracer_option(setup, options[i].stream, options[i].file,
						options[i].on);
	}
	return err;
}

#define NR_GLOBALS 4

struct globals {
	struct assignment list[NR_GLOBALS];
	char depth[24];
};

/* The settings that all users of function_graph share. Without @narrow they let all through. */
static void get_globals(const struct setup *setup, bool narrow, struct globals *globals)
{
	/* The kernel's depth counts the frames that other users hook, too. */
	bool limit_depth = narrow && !setup->others.any;

	snprintf(globals->depth, sizeof(globals->depth), "%" PRIu64,
		 limit_depth ? setup->filters->max_depth : 0);
	globals->list[0] = (struct assignment){ "tracing_thresh", "0" };
	globals->list[1] = (struct assignment){ "max_graph_depth", globals->depth };
	globals->list[2] = (struct assignment){ "set_graph_function",
						narrow ? setup->filters->graph : "" };
	globals->list[3] = (struct assignment){ "set_graph_notrace",
						narrow ? setup->filters->nograph : "" };
}

/* A setting that cannot be given its value without disturbing another user, or NULL. */
static const char *find_contested(const struct setup *setup, bool narrow)
{
	struct globals globals;

	get_globals(setup, narrow, &globals);
	for (size_t i = 0; i < NR_GLOBALS; i++) {
		const struct assignment *global = &globals.list[i];

		if (journal_is_held(setup->journal, global->file))
			return global->file;
		if (*setup->others.running.text && tracing_has(setup->tracing, global->file) &&
		    !setting_is(setup->tracing, global->file, global->value))
			return global->file;
	}
	return NULL;
}

int shared_set_globals(struct setup *setup, bool narrow)
{
	struct globals globals;
	int err = 0;

	get_globals(setup, narrow, &globals);
	for (size_t i = 0; !err && i < NR_GLOBALS; i++) {
		if (tracing_has(setup->tracing, globals.list[i].file))
			err = journal_set(setup->journal, globals.list[i].file,
					  globals.list[i].value);
	}
	return err;
}

int shared_check(const struct setup *setup)
{
	const char *contested = find_contested(setup, true);

	return contested ? refuse_shared(setup, contested) : 0;
}

bool shared_can_widen(const struct setup *setup)
{
	return !find_contested(setup, false);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/conflicts.h"

#include <errno.h>
#include <string.h>

#include "capture/journal/store.h"
#include "capture/tracefs/file_value.h"
#include "trace/cpu_stats.h"
#include "util/text/prefix.h"

static bool is_of_living_inlay(struct tracing *tracing, const char *buffer)
{
	static const char prefix[] = "instances/inlay-";

	return starts_with(buffer, prefix) &&
	       store_is_locked(tracing, strtol(buffer + strlen(prefix), NULL, 10));
}

static void note_user(struct tracing *tracing, const char *buffer, struct graph_users *users)
{
	if (!file_value_is(tracing, tracing_path("%s/current_tracer", buffer).text,
			   "function_graph"))
		return;
	users->any = true;
	/* An inlay with -D has yet to begin. */
	if (file_value_is(tracing, tracing_path("%s/tracing_on", buffer).text, "1") ||
	    is_of_living_inlay(tracing, buffer))
		users->running = strcmp(buffer, ".") ?
					 tracing_full_path(tracing, buffer) :
					 tracing_path("%s", tracing_directory(tracing));
}

void conflicts_find_graph_users(struct tracing *tracing, bool ignore_top, struct graph_users *ret)
{
	glob_t instances __cleanup(globfree) = {};

	*ret = (struct graph_users){};
	if (!ignore_top)
		note_user(tracing, ".", ret);
	tracing_find(tracing, "instances/*", &instances);
	for (size_t i = 0; i < instances.gl_pathc; i++)
		note_user(tracing, instances.gl_pathv[i], ret);
}

static bool holds_data(struct tracing *tracing)
{
	glob_t files __cleanup(globfree) = {};

	tracing_find(tracing, "per_cpu/cpu*/stats", &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *stats __cleanup(memory_release) = tracing_text(tracing, files.gl_pathv[i]);

		if (stats && cpu_stats_get(stats, "entries"))
			return true;
	}
	return false;
}

enum buffer_content {
	CONTENT_NONE,
	CONTENT_BPF_MESSAGES,
	CONTENT_OTHER,
};

/* Without records, such a file is all comments. */
static enum buffer_content read_content(struct tracing *tracing, const char *path)
{
	FILE *file __cleanup(stdio_release) = fopen(tracing_full_path(tracing, path).text, "re");
	char *line __cleanup(memory_release) = NULL;
	enum buffer_content content = CONTENT_NONE;
	size_t capacity = 0;

	while (file && getline(&line, &capacity, file) > 0) {
		if (*line == '#' || *line == '\n' || strstr(line, " [LOST "))
			continue;
		if (!strstr(line, ": bpf_trace_printk: "))
			return CONTENT_OTHER;
		content = CONTENT_BPF_MESSAGES;
	}
	if (!file || !feof(file))
		tracing_note(tracing, path, -errno);
	return content;
}

static bool has_events(struct tracing *tracing)
{
	char *events __cleanup(memory_release) = file_value_steady(tracing, "set_event");

	return events && *events;
}

const char *conflicts_top_level_use(struct tracing *tracing, bool *has_bpf_messages)
{
	*has_bpf_messages = false;
	if (!file_value_is(tracing, "current_tracer", "nop") &&
	    file_value_is(tracing, "tracing_on", "1"))
		return "a tracer is running in it (see current_tracer)";
	if (has_events(tracing))
		return "events are enabled in it (see set_event)";
	if (holds_data(tracing)) {
		if (read_content(tracing, "trace") != CONTENT_BPF_MESSAGES)
			return "it holds data (see trace)";
		*has_bpf_messages = true;
	}
	/* A new clock empties it. */
	if (read_content(tracing, "snapshot") != CONTENT_NONE)
		return "it holds a snapshot (see snapshot)";
	return NULL;
}

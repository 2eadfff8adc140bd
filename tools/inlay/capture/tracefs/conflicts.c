// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/conflicts.h"

#include <glob.h>
#include <string.h>

#include "capture/journal/journal.h"
#include "capture/tracefs/file_value.h"
#include "trace/cpu_stats.h"
#include "util/text/prefix.h"

/* Like glob(), with paths below the top of tracefs. */
static void find_paths(const struct tracing *tracing, const char *pattern, glob_t *found)
{
	size_t prefix = strlen(tracing_directory(tracing)) + 1;

	glob(tracing_full_path(tracing, pattern).text, 0, NULL, found);
	for (size_t i = 0; i < found->gl_pathc; i++) {
		char *path = found->gl_pathv[i];

		memmove(path, path + prefix, strlen(path + prefix) + 1);
	}
}

static bool is_of_living_inlay(const char *buffer)
{
	static const char prefix[] = "instances/inlay-";

	return starts_with(buffer, prefix) &&
	       journal_is_living(JOURNAL_DIRECTORY, strtol(buffer + strlen(prefix), NULL, 10));
}

static void note_user(const struct tracing *tracing, const char *buffer, struct graph_users *users)
{
	if (!setting_is(tracing, tracing_path("%s/current_tracer", buffer).text, "function_graph"))
		return;
	users->any = true;
	/* An inlay with -D has yet to begin. */
	if (setting_is(tracing, tracing_path("%s/tracing_on", buffer).text, "1") ||
	    is_of_living_inlay(buffer))
		users->running = strcmp(buffer, ".") ?
					 tracing_full_path(tracing, buffer) :
					 tracing_path("%s", tracing_directory(tracing));
}

void conflicts_find_graph_users(const struct tracing *tracing, bool ignore_top,
				struct graph_users *ret)
{
	glob_t instances __cleanup(globfree) = {};

	*ret = (struct graph_users){};
	if (!ignore_top)
		note_user(tracing, ".", ret);
	find_paths(tracing, "instances/*", &instances);
	for (size_t i = 0; i < instances.gl_pathc; i++)
		note_user(tracing, instances.gl_pathv[i], ret);
}

static bool holds_data(const struct tracing *tracing)
{
	glob_t files __cleanup(globfree) = {};

	find_paths(tracing, "per_cpu/cpu*/stats", &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *stats __cleanup(memory_release) = NULL;

		if (!tracing_read(tracing, files.gl_pathv[i], &stats) &&
		    cpu_stats_get(stats, "entries"))
			return true;
	}
	return false;
}

/* A new clock empties it. Without records, the file is all comments. */
static bool holds_snapshot(const struct tracing *tracing)
{
	FILE *file __cleanup(stdio_release) = fopen(tracing_full_path(tracing, "snapshot").text,
						    "re");
	char *line __cleanup(memory_release) = NULL;
	size_t capacity = 0;

	while (file && getline(&line, &capacity, file) > 0) {
		if (*line != '#' && *line != '\n')
			return true;
	}
	return false;
}

const char *conflicts_top_level_use(const struct tracing *tracing)
{
	if (!setting_is(tracing, "current_tracer", "nop") && setting_is(tracing, "tracing_on", "1"))
		return "a tracer is running in it (see current_tracer)";
	if (!setting_is(tracing, "set_event", ""))
		return "events are enabled in it (see set_event)";
	if (holds_data(tracing))
		return "it holds data (see trace)";
	if (holds_snapshot(tracing))
		return "it holds a snapshot (see snapshot)";
	return NULL;
}

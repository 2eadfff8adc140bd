// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/ftrace.h"

#include <fcntl.h>

bool ftrace_is_top_level(const struct ftrace *ftrace, enum part_stream stream)
{
	return !*ftrace->buffers[stream].text;
}

struct tracing_path ftrace_path(const struct ftrace *ftrace, enum part_stream stream,
				const char *file)
{
	return tracing_path("%s%s", ftrace->buffers[stream].text, file);
}

struct tracing_path ftrace_cpu_path(const struct ftrace *ftrace, enum part_stream stream,
				    unsigned int cpu, const char *file)
{
	return tracing_path("%sper_cpu/cpu%u/%s", ftrace->buffers[stream].text, cpu, file);
}

int ftrace_open_pipe(const struct ftrace *ftrace, enum part_stream stream, unsigned int cpu)
{
	struct tracing_path path = ftrace_cpu_path(ftrace, stream, cpu, "trace_pipe_raw");
	int fd = tracing_open_file(ftrace->tracing, path.text, O_RDONLY | O_NONBLOCK);

	return fd < 0 ? tracing_fail(ftrace->tracing, "open", path.text, fd) : fd;
}

void ftrace_set(struct ftrace *ftrace, enum part_stream stream, const char *file, const char *value)
{
	struct tracing_path path = ftrace_path(ftrace, stream, file);

	if (!tracing_has(ftrace->tracing, file))
		return;
	/* In a dry run an instance does not exist, and a new one's lists are empty. */
	if (!*value && !tracing_has(ftrace->tracing, path.text))
		return;
	if (ftrace_is_top_level(ftrace, stream))
		journal_set(ftrace->journal, file, value);
	else if (!file_value_is(ftrace->tracing, path.text, value))
		journal_write(ftrace->journal, path.text, value);
}

void ftrace_set_all(struct ftrace *ftrace, const char *file, const char *value)
{
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++)
		ftrace_set(ftrace, stream, file, value);
}

/* The tracer that is registered last runs first: a function record then precedes its entry. */
void ftrace_start_tracers(struct ftrace *ftrace)
{
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++) {
		struct tracing_path path = ftrace_path(ftrace, stream, "current_tracer");
		const char *tracer = stream == STREAM_GRAPH ? "function_graph" : "function";

		if (!file_value_is(ftrace->tracing, path.text, tracer))
			journal_write(ftrace->journal, path.text, tracer);
	}
}

/* The function tracer is the first to start and the last to stop. */
int ftrace_switch(struct ftrace *ftrace, bool on)
{
	for (unsigned int i = 0; i < ftrace->nr_streams; i++) {
		enum part_stream stream = on ? ftrace->nr_streams - 1 - i : i;

		journal_write(ftrace->journal, ftrace_path(ftrace, stream, "tracing_on").text,
			      on ? "1" : "0");
	}
	return journal_error(ftrace->journal);
}

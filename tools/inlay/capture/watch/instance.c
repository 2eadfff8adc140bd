// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/instance.h"

#include <inttypes.h>

struct tracing_path watch_instance_path(const char *file)
{
	return tracing_path("instances/inlay-%d-sched%s%s", getpid(), *file ? "/" : "", file);
}

static void write_file(struct ftrace *ftrace, const char *file, const char *value)
{
	journal_write(ftrace->journal, watch_instance_path(file).text, value);
}

/* A new instance has the options of the top level, whatever those are. */
static void set_option(struct ftrace *ftrace, const char *file, const char *value)
{
	if (tracing_has(ftrace->tracing, file) &&
	    !file_value_is(ftrace->tracing, watch_instance_path(file).text, value))
		write_file(ftrace, file, value);
}

void watch_instance_make(struct ftrace *ftrace, const char *events)
{
	journal_make_instance(ftrace->journal, watch_instance_path("").text);
	write_file(ftrace, "tracing_on", "0");
	set_option(ftrace, "trace_clock", TRACE_CLOCK);
	set_option(ftrace, "buffer_subbuf_size_kb", tracing_path("%d", getpagesize() / 1024).text);
	set_option(ftrace, "buffer_percent", WAKE_PERCENT);
	set_option(ftrace, "options/overwrite", "1");
	set_option(ftrace, "options/block", "0");
	set_option(ftrace, "options/stacktrace", "0");
	set_option(ftrace, "options/userstacktrace", "0");
	write_file(ftrace, "buffer_size_kb",
		   tracing_path("%" PRIu64, max(ftrace->buffer_size / 1024, 1U)).text);
	write_file(ftrace, "events/sched/sched_switch/trigger", "stacktrace if prev_pid != 0");
	write_file(ftrace, "events/sched/sched_waking/trigger", "stacktrace if pid != 0");
	write_file(ftrace, "set_event", events);
}

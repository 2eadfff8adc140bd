// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/support.h"

#include <errno.h>
#include <sys/stat.h>

#include "capture/journal/journal.h"
#include "capture/journal/store.h"
#include "util/io/file.h"

/* The kernel's PROC_PID_INIT_INO. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

void support_probe(struct tracing *tracing, struct support *ret)
{
	struct tracing_path tracers = tracing_path("%s/available_tracers",
						   store_path(getpid()).text);

	*ret = (struct support){
		.graph_in_instance = tracing_lists(tracing, tracers.text, "function_graph"),
		.function_in_instance = tracing_lists(tracing, tracers.text, "function"),
		.retaddr = tracing_has(tracing, "options/funcgraph-retaddr"),
		.retval = tracing_has(tracing, "options/funcgraph-retval"),
		.args = tracing_has(tracing, "options/funcgraph-args"),
		.notrace_pid = tracing_has(tracing, "set_ftrace_notrace_pid"),
	};
}

int support_probe_alone(struct tracing *tracing, struct support *ret)
{
	struct journal *journal;
	int close_err, err = journal_open(tracing, &journal);

	if (err)
		return err;
	support_probe(tracing, ret);
	err = tracing_check(tracing);
	close_err = journal_close(journal);
	return close_err ? close_err : err;
}

const char *support_tracer_problem(struct tracing *tracing)
{
	char *enabled __cleanup(memory_release) = NULL;

	if (!tracing_lists(tracing, "available_tracers", "function_graph") ||
	    !tracing_has(tracing, "set_graph_function"))
		return "this kernel has no function_graph tracer\n"
		       "boot one with CONFIG_FUNCTION_GRAPH_TRACER=y and CONFIG_DYNAMIC_FTRACE=y";
	if (file_read_all("/proc/sys/kernel/ftrace_enabled", &enabled) > 0 && *enabled == '0')
		return "function tracing is switched off on this machine\n"
		       "run: sysctl kernel.ftrace_enabled=1";
	return NULL;
}

const char *support_pid_problem(void)
{
	struct stat status;

	if (stat("/proc/self", &status) && errno == ENOENT)
		return "/proc is not mounted\nrun: mount -t proc proc /proc";
	/* A kernel without PID namespaces has no such file. */
	if (stat("/proc/self/ns/pid", &status) || status.st_ino == INITIAL_PID_NAMESPACE)
		return NULL;
	return "this is a PID namespace, and the tracer knows tasks by their IDs outside it\n"
	       "run inlay on the host, or in a container that shares its PIDs (--pid=host)";
}

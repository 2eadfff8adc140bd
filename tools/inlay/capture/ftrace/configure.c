// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/configure.h"

#include <inttypes.h>

#include "capture/ftrace/task_filter.h"
#include "capture/machine.h"
#include "capture/ftrace/global_files.h"
#include "capture/ftrace/top_level.h"
#include "capture/ftrace/tracepoints.h"
#include "util/log.h"

#define MEMORY_PERCENT 2
#define MAX_TOTAL_BUFFER_SIZE (1ULL << 30)
/* More gains nothing, and takes long to allocate. */
#define MAX_BUFFER_SIZE (64ULL << 20)
/* A watch has two buffers for each CPU, and far fewer records. */
#define MAX_WATCH_BUFFER_SIZE (4ULL << 20)
#define MIN_BUFFER_SIZE (16ULL << 10)
/* Nobody reads while the calibration runs, and a debugging kernel makes many times the calls. */
#define CALIBRATION_BUFFER_SIZE (16ULL << 20)

static void set_buffer_options(struct ftrace *ftrace, enum part_stream stream)
{
	ftrace_set(ftrace, stream, "trace_clock", TRACE_CLOCK);
	ftrace_set(ftrace, stream, "buffer_subbuf_size_kb",
		   tracing_path("%d", getpagesize() / 1024).text);
	/* Without this, the pages do not say where records are missing. */
	ftrace_set(ftrace, stream, "options/overwrite", "1");
	ftrace_set(ftrace, stream, "options/block", "0");
	ftrace_set(ftrace, stream, "options/stacktrace", "0");
	ftrace_set(ftrace, stream, "options/userstacktrace", "0");
	ftrace_set(ftrace, stream, "set_ftrace_notrace", ftrace->filters->notrace);
}

static int choose_sources(struct ftrace *ftrace)
{
	const struct support *support = &ftrace->support;
	enum call_sites wanted = ftrace->config->call_sites;

	if (wanted == CALL_SITES_AUTO && support->retaddr) {
		wanted = CALL_SITES_RETADDR;
		log_note("call sites come from funcgraph-retaddr");
	} else if (wanted == CALL_SITES_AUTO && support->function_in_instance) {
		wanted = CALL_SITES_FUNCTION;
		log_note("call sites come from the function tracer: "
			 "this kernel has no funcgraph-retaddr");
	}
	if (wanted == CALL_SITES_RETADDR && !support->retaddr)
		return log_fail(-ENOTSUP, "this kernel has no funcgraph-retaddr, which needs Linux "
					  "6.13 and CONFIG_FUNCTION_GRAPH_RETADDR=y\n"
					  "use --call-sites=function");
	if (wanted == CALL_SITES_FUNCTION && !support->function_in_instance)
		return log_fail(-ENOTSUP, "this kernel has no function tracer in instances\n"
					  "use --call-sites=infer");

	ftrace->nr_streams = wanted == CALL_SITES_FUNCTION ? 2 : 1;
	ftrace->retaddr = wanted == CALL_SITES_RETADDR ||
			  (wanted == CALL_SITES_FUNCTION && ftrace->config->add_retaddr &&
			   support->retaddr);
	ftrace->args = (ftrace->config->args || ftrace->config->selection->all_values) &&
		       support->args;
	if (ftrace->config->args && !support->args)
		log_warning("this kernel records no arguments: that needs Linux 6.15 and "
			    "CONFIG_FUNCTION_TRACE_ARGS=y");
	return 0;
}

static void make_instance(struct ftrace *ftrace, enum part_stream stream, const char *suffix)
{
	struct tracing_path path = tracing_path("instances/inlay-%d-%s", getpid(), suffix);

	ftrace->buffers[stream] = tracing_path("%s/", path.text);
	journal_make_instance(ftrace->journal, path.text);
	/* Only the CPUs that are traced get more, later. */
	ftrace_set(ftrace, stream, "buffer_size_kb", IDLE_BUFFER_KB);
	ftrace_set(ftrace, stream, "tracing_on", "0");
}

/* The size of each of @count buffers that take inlay's share of the memory together. */
static uint64_t share_memory(uint64_t count)
{
	uint64_t total = machine_available_memory() / 100 * MEMORY_PERCENT;

	total = min(total, MAX_TOTAL_BUFFER_SIZE);
	/* Page headers and the kernel's bookkeeping come on top of what is asked for. */
	total -= total / 32;
	return max(min(total / max(count, 1U), MAX_BUFFER_SIZE), MIN_BUFFER_SIZE);
}

static uint64_t choose_buffer_size(const struct ftrace *ftrace)
{
	uint64_t count = 0;

	if (ftrace->config->buffer_size)
		return ftrace->config->buffer_size;
	for (long cpu = -1; (cpu = idset_next(&ftrace->target->cpus, cpu + 1)) >= 0;)
		count += ftrace->nr_streams;
	if (ftrace->config->watch)
		return min(share_memory(2 * count), MAX_WATCH_BUFFER_SIZE);
	return share_memory(count);
}

void configure_begin(struct ftrace *ftrace)
{
	bool in_instance = ftrace->support.graph_in_instance;

	if (journal_error(ftrace->journal))
		return;
	journal_fail(ftrace->journal, choose_sources(ftrace));
	ftrace->buffer_size = choose_buffer_size(ftrace);
	conflicts_find_graph_users(ftrace->tracing, !in_instance, &ftrace->others);
	if (in_instance) {
		global_files_check(ftrace);
		make_instance(ftrace, STREAM_GRAPH, "graph");
	} else {
		top_level_take(ftrace);
	}
	if (ftrace->nr_streams > STREAM_FUNCTION)
		make_instance(ftrace, STREAM_FUNCTION, "sites");
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++)
		set_buffer_options(ftrace, stream);
	global_files_set_options(ftrace);
}

static void set_cpus(struct ftrace *ftrace, const struct idset *cpus)
{
	struct writer mask __cleanup(writer_clear) = {};

	for (unsigned int word = (machine_nr_cpus() + 31) / 32; word--;) {
		uint32_t bits = 0;

		for (unsigned int bit = 0; bit < 32; bit++)
			bits |= (uint32_t)idset_has(cpus, word * 32 + bit) << bit;
		writer_printf(&mask, mask.len ? ",%08" PRIx32 : "%" PRIx32, bits);
	}
	if (writer_string(&mask))
		ftrace_set_all(ftrace, "tracing_cpumask", mask.data);
	else
		journal_fail(ftrace->journal, -ENOMEM);
}

static void write_size(struct ftrace *ftrace, struct tracing_path path, uint64_t size)
{
	journal_write(ftrace->journal, path.text,
		      tracing_path("%" PRIu64, max(size / 1024, 1U)).text);
}

int configure_calibration(struct ftrace *ftrace, unsigned int cpu, const char *functions)
{
	struct writer filter __cleanup(writer_clear) = {};
	struct idset online __cleanup(idset_clear) = {};
	int err = machine_online_cpus(&online);

	if (err)
		return err;
	if (*ftrace->filters->trace)
		writer_printf(&filter, "%s\n%s", ftrace->filters->trace, functions);
	if (!writer_string(&filter))
		return -ENOMEM;
	/* Only the graph is read, so the function tracer may overwrite its records. */
	write_size(ftrace, ftrace_cpu_path(ftrace, STREAM_GRAPH, cpu, "buffer_size_kb"),
		   min(share_memory(1), CALIBRATION_BUFFER_SIZE));
	set_cpus(ftrace, &online);
	/* A reader is waiting for most records of a run, so it must be for these. */
	ftrace_set_all(ftrace, "buffer_percent", "100");
	ftrace_set_all(ftrace, "set_ftrace_filter", filter.data);
	task_filter_set_self(ftrace);
	global_files_set(ftrace, false);
	return journal_error(ftrace->journal);
}

/* A CPU that has gone offline keeps its buffers, and the file for all CPUs would enlarge them. */
static bool traces_every_cpu(const struct ftrace *ftrace)
{
	for (unsigned int cpu = machine_nr_cpus(); cpu--;) {
		if (!idset_has(&ftrace->target->cpus, cpu) &&
		    !access(tracing_path("/sys/devices/system/cpu/cpu%u", cpu).text, F_OK))
			return false;
	}
	return true;
}

static void size_buffer(struct ftrace *ftrace, enum part_stream stream)
{
	static const char file[] = "buffer_size_kb";

	/* Each write waits for a grace period. */
	if (traces_every_cpu(ftrace)) {
		write_size(ftrace, ftrace_path(ftrace, stream, file), ftrace->buffer_size);
		return;
	}
	/* The calibration enlarged one. Memory taken from the top level might not come back. */
	if (!ftrace_is_top_level(ftrace, stream) && ftrace->config->calibrate)
		ftrace_set(ftrace, stream, file, IDLE_BUFFER_KB);
	for (long cpu = -1; (cpu = idset_next(&ftrace->target->cpus, cpu + 1)) >= 0;)
		write_size(ftrace, ftrace_cpu_path(ftrace, stream, cpu, file), ftrace->buffer_size);
}

void configure_run(struct ftrace *ftrace, pid_t workload)
{
	for (unsigned int stream = 0; stream < ftrace->nr_streams; stream++)
		size_buffer(ftrace, stream);
	set_cpus(ftrace, &ftrace->target->cpus);
	ftrace_set_all(ftrace, "buffer_percent", WAKE_PERCENT);
	ftrace_set_all(ftrace, "set_ftrace_filter", ftrace->filters->trace);
	global_files_set(ftrace, true);
	task_filter_set(ftrace, workload);
	/* A watch has the events of all tasks in a buffer of their own. */
	if (!ftrace->config->watch)
		tracepoints_enable(ftrace);
	ftrace_start_tracers(ftrace);
}

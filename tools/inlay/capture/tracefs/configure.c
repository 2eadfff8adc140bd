// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/configure.h"

#include <inttypes.h>

#include "capture/machine.h"
#include "capture/tracefs/file_value.h"
#include "capture/tracefs/global_files.h"
#include "capture/tracefs/top_level.h"
#include "util/log.h"

#define MEMORY_PERCENT 2
#define MAX_TOTAL_BUFFER_SIZE (1ULL << 30)
/* More gains nothing, and takes long to allocate. */
#define MAX_BUFFER_SIZE (64ULL << 20)
#define MIN_BUFFER_SIZE (16ULL << 10)
/* Nobody reads while the calibration runs, and a debugging kernel makes many times the calls. */
#define CALIBRATION_BUFFER_SIZE (16ULL << 20)
/* How full a buffer is when its reader wakes. */
#define WAKE_PERCENT "10"

const char *const setup_events[] = {
	"task/task_newtask",	    "task/task_rename",		"sched/sched_switch",
	"sched/sched_process_exec", "sched/sched_process_exit", NULL,
};

struct tracing_path setup_path(const struct setup *setup, enum part_stream stream, const char *file)
{
	return tracing_path("%s%s", setup->buffers[stream].text, file);
}

static bool is_top_level(const struct setup *setup, enum part_stream stream)
{
	return !*setup->buffers[stream].text;
}

static int set(struct setup *setup, enum part_stream stream, const char *file, const char *value)
{
	struct tracing_path path = setup_path(setup, stream, file);

	if (is_top_level(setup, stream))
		return journal_set(setup->journal, file, value);
	/* In a dry run the instance does not exist, and a new one's lists are empty. */
	if (setting_is(setup->tracing, path.text, value) ||
	    (!*value && !tracing_has(setup->tracing, path.text)))
		return 0;
	return journal_write(setup->journal, path.text, value);
}

/* Passes over the files that this kernel lacks. */
static int set_known(struct setup *setup, enum part_stream stream, const struct assignment *list,
		     size_t count)
{
	int err = 0;

	for (size_t i = 0; !err && i < count; i++) {
		if (tracing_has(setup->tracing, list[i].file))
			err = set(setup, stream, list[i].file, list[i].value);
	}
	return err;
}

static int set_in_all(struct setup *setup, const char *file, const char *value)
{
	int err = 0;

	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++)
		err = set(setup, stream, file, value);
	return err;
}

static int set_buffer_options(struct setup *setup, enum part_stream stream)
{
	struct tracing_path page_kb = tracing_path("%d", getpagesize() / 1024);
	const struct assignment list[] = {
		{ "trace_clock", TRACE_CLOCK },
		{ "buffer_subbuf_size_kb", page_kb.text },
		/* Without this, the pages do not say where records are missing. */
		{ "options/overwrite", "1" },
		{ "options/block", "0" },
		{ "options/stacktrace", "0" },
		{ "options/userstacktrace", "0" },
		{ "set_ftrace_notrace", setup->filters->notrace },
	};

	return set_known(setup, stream, list, ARRAY_SIZE(list));
}

static int choose_sources(struct setup *setup)
{
	const struct support *support = &setup->support;
	enum call_sites wanted = setup->config->call_sites;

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

	setup->nr_streams = wanted == CALL_SITES_FUNCTION ? 2 : 1;
	setup->retaddr = wanted == CALL_SITES_RETADDR ||
			 (wanted == CALL_SITES_FUNCTION && setup->config->add_retaddr &&
			  support->retaddr);
	setup->args = setup->config->args && support->args;
	if (setup->config->args && !support->args)
		log_warning("this kernel records no arguments: that needs Linux 6.15 and "
			    "CONFIG_FUNCTION_TRACE_ARGS=y");
	return 0;
}

static int make_instance(struct setup *setup, enum part_stream stream)
{
	struct tracing_path path = tracing_path("instances/inlay-%d-%s", getpid(),
						stream == STREAM_GRAPH ? "graph" : "sites");
	int err;

	setup->buffers[stream] = tracing_path("%s/", path.text);
	err = journal_make_instance(setup->journal, path.text);
	if (err)
		return err;
	/* Only the CPUs that are traced get more, later. */
	err = set(setup, stream, "buffer_size_kb", IDLE_BUFFER_KB);
	if (err)
		return err;
	return set(setup, stream, "tracing_on", "0");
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

static uint64_t choose_buffer_size(const struct setup *setup)
{
	uint64_t count = 0;

	if (setup->config->buffer_size)
		return setup->config->buffer_size;
	for (long cpu = -1; (cpu = idset_next(setup->cpus, cpu + 1)) >= 0;)
		count += setup->nr_streams;
	return share_memory(count);
}

int setup_begin(struct setup *setup)
{
	bool in_instance = setup->support.graph_in_instance;
	int err = choose_sources(setup);

	if (err)
		return err;
	setup->buffer_size = choose_buffer_size(setup);
	conflicts_find_graph_users(setup->tracing, !in_instance, &setup->others);
	if (in_instance)
		err = shared_check(setup) ?: make_instance(setup, STREAM_GRAPH);
	else
		err = top_level_take(setup);
	if (!err && setup->nr_streams > STREAM_FUNCTION)
		err = make_instance(setup, STREAM_FUNCTION);
	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++)
		err = set_buffer_options(setup, stream);
	return err ?: shared_set_options(setup);
}

static int set_wake_level(struct setup *setup, const char *percent)
{
	if (!tracing_has(setup->tracing, "buffer_percent"))
		return 0;
	return set_in_all(setup, "buffer_percent", percent);
}

static int set_pids(struct setup *setup, const struct pid_lists *pids)
{
	const struct assignment list[] = {
		{ "options/function-fork", pids->follow_forks ? "1" : "0" },
		{ "set_ftrace_notrace_pid", pids->untraced },
		{ "set_ftrace_pid", pids->traced },
	};
	int err = 0;

	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++)
		err = set_known(setup, stream, list, ARRAY_SIZE(list));
	return err;
}

static void put_cpumask(struct writer *out, const struct idset *cpus)
{
	for (unsigned int word = (machine_nr_cpus() + 31) / 32; word--;) {
		uint32_t bits = 0;

		for (unsigned int bit = 0; bit < 32; bit++)
			bits |= (uint32_t)idset_has(cpus, word * 32 + bit) << bit;
		writer_printf(out, out->len ? ",%08" PRIx32 : "%" PRIx32, bits);
	}
}

static int set_cpus(struct setup *setup, const struct idset *cpus)
{
	struct writer mask __cleanup(writer_clear) = {};

	put_cpumask(&mask, cpus);
	return writer_string(&mask) ? set_in_all(setup, "tracing_cpumask", mask.data) : -ENOMEM;
}

static int size_cpu_buffer(struct setup *setup, enum part_stream stream, unsigned int cpu,
			   uint64_t size)
{
	struct tracing_path file = tracing_path("per_cpu/cpu%u/buffer_size_kb", cpu);

	return journal_write(setup->journal, setup_path(setup, stream, file.text).text,
			     tracing_path("%" PRIu64, max(size / 1024, 1U)).text);
}

int setup_calibration(struct setup *setup, unsigned int cpu, const char *functions)
{
	struct writer filter __cleanup(writer_clear) = {};
	struct idset online __cleanup(idset_clear) = {};
	struct tracing_path self = tracing_path("%d", gettid());
	int err = machine_online_cpus(&online);

	if (*setup->filters->trace)
		writer_printf(&filter, "%s\n%s", setup->filters->trace, functions);
	if (!writer_string(&filter))
		return -ENOMEM;
	/* Only the graph is read, so the function tracer may overwrite its records. */
	if (!err)
		err = size_cpu_buffer(setup, STREAM_GRAPH, cpu,
				      min(share_memory(1), CALIBRATION_BUFFER_SIZE));
	err = err ?: set_cpus(setup, &online);
	/* A reader is waiting for most records of a run, so it must be for these. */
	err = err ?: set_wake_level(setup, "100");
	err = err ?: set_in_all(setup, "set_ftrace_filter", filter.data);
	err = err ?: set_pids(setup, &(struct pid_lists){ self.text, "", false });
	return err ?: shared_set_globals(setup, false);
}

/* A CPU that has gone offline keeps its buffers, and the file for all CPUs would enlarge them. */
static bool traces_every_cpu(const struct setup *setup)
{
	for (unsigned int cpu = machine_nr_cpus(); cpu--;) {
		if (!idset_has(setup->cpus, cpu) &&
		    !access(tracing_path("/sys/devices/system/cpu/cpu%u", cpu).text, F_OK))
			return false;
	}
	return true;
}

static int size_buffer(struct setup *setup, enum part_stream stream)
{
	struct tracing_path size = tracing_path("%" PRIu64, max(setup->buffer_size / 1024, 1U));
	int err = 0;

	/* Each write waits for a grace period. */
	if (traces_every_cpu(setup))
		return journal_write(setup->journal,
				     setup_path(setup, stream, "buffer_size_kb").text, size.text);
	/* The calibration enlarged one. Memory taken from the top level might not come back. */
	if (!is_top_level(setup, stream) && setup->config->calibrate)
		err = set(setup, stream, "buffer_size_kb", IDLE_BUFFER_KB);
	for (long cpu = -1; !err && (cpu = idset_next(setup->cpus, cpu + 1)) >= 0;)
		err = size_cpu_buffer(setup, stream, cpu, setup->buffer_size);
	return err;
}

static int enable_events(struct setup *setup, const struct pid_lists *pids)
{
	const struct assignment list[] = {
		{ "options/event-fork", pids->follow_forks ? "1" : "0" },
		{ "set_event_notrace_pid", pids->untraced },
		{ "set_event_pid", pids->traced },
	};
	struct writer names __cleanup(writer_clear) = {};

	for (size_t i = 0; setup_events[i]; i++) {
		const char *event = setup_events[i], *name = strchr(event, '/') + 1;

		if (tracing_has(setup->tracing, tracing_path("events/%s", event).text))
			writer_printf(&names, "%s%.*s:%s", names.len ? "\n" : "",
				      (int)(name - event - 1), event, name);
	}
	if (!writer_string(&names))
		return -ENOMEM;
	return set_known(setup, STREAM_GRAPH, list, ARRAY_SIZE(list)) ?:
		       set(setup, STREAM_GRAPH, "set_event", names.data);
}

int setup_target(struct setup *setup, const struct pid_lists *pids)
{
	int err = 0;

	if (*pids->untraced && !setup->support.notrace_pid)
		log_warning("inlay's own calls will be in the trace: "
			    "leaving them out needs Linux 5.7");
	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++)
		err = size_buffer(setup, stream);
	err = err ?: set_cpus(setup, setup->cpus);
	err = err ?: set_wake_level(setup, WAKE_PERCENT);
	err = err ?: set_in_all(setup, "set_ftrace_filter", setup->filters->trace);
	err = err ?: shared_set_globals(setup, true);
	err = err ?: set_pids(setup, pids);
	return err ?: enable_events(setup, pids);
}

/* The tracer that is registered last runs first: a function record then precedes its entry. */
int setup_start_tracers(struct setup *setup)
{
	int err = 0;

	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++) {
		struct tracing_path path = setup_path(setup, stream, "current_tracer");
		const char *tracer = stream == STREAM_GRAPH ? "function_graph" : "function";

		if (!setting_is(setup->tracing, path.text, tracer))
			err = journal_write(setup->journal, path.text, tracer);
	}
	return err;
}

/* The function tracer is the first to start and the last to stop. */
int setup_switch(struct setup *setup, bool on)
{
	int err = 0;

	for (unsigned int i = 0; !err && i < setup->nr_streams; i++) {
		enum part_stream stream = on ? setup->nr_streams - 1 - i : i;

		err = journal_write(setup->journal, setup_path(setup, stream, "tracing_on").text,
				    on ? "1" : "0");
	}
	return err;
}

int setup_clear(struct setup *setup)
{
	int err = 0;

	for (unsigned int stream = 0; !err && stream < setup->nr_streams; stream++)
		err = journal_write(setup->journal, setup_path(setup, stream, "trace").text, "");
	return err;
}

int setup_add_pids(const struct setup *setup, const char *pids)
{
	int err = tracing_append(setup->tracing,
				 setup_path(setup, STREAM_GRAPH, "set_event_pid").text, pids);

	for (unsigned int stream = setup->nr_streams; !err && stream--;)
		err = tracing_append(setup->tracing,
				     setup_path(setup, stream, "set_ftrace_pid").text, pids);
	return err;
}

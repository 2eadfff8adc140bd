// SPDX-License-Identifier: GPL-2.0-only
#include "session/check/trace.h"

#include <errno.h>
#include <inttypes.h>

#include "session/samples.h"
#include "trace/facts.h"
#include "util/containers/idset.h"
#include "util/containers/map.h"
#include "util/log.h"
#include "util/text/escape.h"
#include "util/text/units.h"

struct trace_census {
	struct sink sink;
	struct map tasks;
	struct idset cpus;
	uint64_t first_ns, last_ns;
};

static int count_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct trace_census *census = container_of(sink, struct trace_census, sink);
	unsigned int cpu = is_per_cpu(task->pid) ? task->cpu : 0;

	if (frame->start_ns) {
		census->first_ns = min(census->first_ns, frame->start_ns);
		census->last_ns = max(census->last_ns, frame->start_ns);
	}
	if (idset_add(&census->cpus, frame->cpu))
		return -ENOMEM;
	return frame->parent ? 0 : map_put(&census->tasks, (uint32_t)task->pid, cpu, census);
}

static void census_clear(struct trace_census *census)
{
	map_clear(&census->tasks);
	idset_clear(&census->cpus);
}

static __printf(3, 4) void print_row(struct writer *out, const char *label, const char *format, ...)
{
	struct writer text __cleanup(writer_clear) = {};
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);
	writer_printf(out, "%-18s", label);
	escape_terminal(out, text.data, text.len);
	writer_char(out, '\n');
}

static void print_origin(struct writer *out, const struct trace_info *info)
{
	static const struct {
		const char *label, *key;
	} facts[] = {
		{ "architecture", FACT_ARCH },	   { "compiler", FACT_COMPILER },
		{ "command", FACT_COMMAND },	   { "exit status", FACT_EXIT_STATUS },
		{ "stopped early", FACT_STOPPED },
	};

	print_row(out, "format", "%s", info->description);
	print_row(out, "kernel", "%s", info->release ?: "not named");
	print_row(out, "build ID", "%s", info->build_id ?: "none");
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		const char *value = trace_info_fact(info, facts[i].key);

		if (value)
			print_row(out, facts[i].label, "%s", value);
	}
}

static void print_columns(struct writer *out, unsigned int content)
{
	static const struct {
		unsigned int bit;
		const char *name;
	} columns[] = {
		{ TRACE_HAS_TIME, "time" },
		{ TRACE_HAS_CPU, "CPU" },
		{ TRACE_HAS_TASK, "task" },
		{ TRACE_HAS_CONTEXT, "flags" },
		{ TRACE_HAS_DURATION, "duration" },
		{ TRACE_HAS_ARGS, "arguments" },
		{ TRACE_HAS_RETVAL, "return values" },
		{ TRACE_HAS_SWITCHES, "task switches" },
	};
	struct writer list __cleanup(writer_clear) = {};

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		if (content & columns[i].bit)
			writer_printf(&list, "%s%s", list.len ? ", " : "", columns[i].name);
	}
	print_row(out, "columns", "%s", list.len ? writer_string(&list) ?: "" : "none");
}

static void print_amounts(struct writer *out, const struct session *session,
			  const struct trace_census *census)
{
	const struct graph_stats *stats = &session->stats;
	unsigned int nr_cpus = 0;

	for (long cpu = -1; (cpu = idset_next(&census->cpus, cpu + 1)) >= 0;)
		nr_cpus++;
	print_row(out, "tasks", "%zu on %u CPU%s", census->tasks.count, nr_cpus, plural(nr_cpus));
	print_row(out, "calls", "%" PRIu64 ", %" PRIu64 " without an exit", stats->nr_calls,
		  stats->nr_unfinished);
	if (stats->nr_stray_exits)
		print_row(out, "stray exits", "%" PRIu64 ", without an entry",
			  stats->nr_stray_exits);
	if (stats->nr_ambiguous)
		print_row(out, "ambiguous", "%" PRIu64 " call%s, for want of funcgraph-proc",
			  stats->nr_ambiguous, plural(stats->nr_ambiguous));
	if (stats->nr_at_limit)
		print_row(out, "depth limit", "%" PRIu64 " call%s, %d frames deep",
			  stats->nr_at_limit, plural(stats->nr_at_limit), stats->limit_frames);
	if (census->last_ns)
		print_row(out, "time span", "%s",
			  format_ns(census->last_ns - census->first_ns).text);
	print_row(out, "events lost", "%" PRIu64 "%s", stats->nr_lost,
		  stats->nr_uncounted_losses || stats->nr_omissions ?
			  ", and more that the trace does not count" :
			  "");
	if (session->source->info.format == FORMAT_TEXT)
		print_row(out, "unknown lines", "%" PRIu64, session->source->info.nr_unknown_lines);
}

static const char *describe_sites(const struct session *session)
{
	const struct trace_info *info = &session->source->info;

	if (info->content & TRACE_ANNOTATED)
		return "not needed: the frames are in the file";
	if (info->content & TRACE_EXITS_ONLY)
		return "none: it has exits only; trace with tracing_thresh at 0";
	if (!(info->content & TRACE_HAS_SITES))
		return "none: sites are inferred, given debug info; inlay record takes the true ones";
	return info->call_sites == CALL_SITES_FUNCTION ? "from a function tracer" :
							 "from funcgraph-retaddr";
}

static void print_debuginfo(struct writer *out, const struct session *session)
{
	struct symbols_fit fit;

	if (!session->symbols) {
		if (!(session->source->info.content & TRACE_ANNOTATED))
			print_row(out, "debug info",
				  "none; name the traced kernel's vmlinux with -k");
		return;
	}
	symbols_get_fit(session->symbols, &fit);
	print_row(out, "debug info", "%s",
		  fit.stored ? "stored in the recording" :
		  fit.path   ?:
			       "of modules only");
}

static void print_fit(struct writer *out, const struct session *session)
{
	const struct graph_stats *stats = &session->stats;
	struct symbols_fit fit;

	print_debuginfo(out, session);
	if (!session->symbols)
		return;
	symbols_get_fit(session->symbols, &fit);
	if (fit.build_id_checked)
		print_row(out, "checked by", "build ID");
	else if (fit.nr_sizes_checked)
		print_row(out, "checked by", "%" PRIu64 " symbol size%s", fit.nr_sizes_checked,
			  plural(fit.nr_sizes_checked));
	else if (fit.path)
		print_row(out, "checked by", "%s: the trace has no build ID or symbol sizes",
			  stats->nr_inferred ? "the calls its code can make" : "nothing");
	print_row(out, "frames",
		  "%" PRIu64 " calls under inlined functions, %" PRIu64 " inferred, %" PRIu64
		  " unresolved",
		  stats->nr_under_inlined, stats->nr_inferred, stats->nr_unresolved);
}

static int ignore_sample(struct sample_sink *sink, const struct sample *sample,
			 const struct source_stack *stack)
{
	return 0;
}

static int describe_samples(struct session *session, struct writer *out)
{
	const struct trace_info *info = &session->source->info;
	const struct sample_stats *stats = &session->sample_stats;
	int err = samples_run(session, &(struct sample_sink){ ignore_sample });

	if (err == -ESTALE)
		print_row(out, "debug info", "of another build");
	if (err)
		return err;
	for (unsigned int i = 0; i < info->sampling.nr_counters; i++)
		print_row(out, i ? "" : "samples of", "%s", info->sampling.counters[i].name);
	print_row(out, "samples",
		  "%" PRIu64 ", %" PRIu64 " in inlined functions, %" PRIu64
		  " in user space, %" PRIu64 " unresolved, %" PRIu64 " lost",
		  stats->nr_samples, stats->nr_inlined, stats->nr_user, stats->nr_unresolved,
		  info->sampling.nr_lost);
	if (info->format == FORMAT_STACK_TEXT)
		print_row(out, "unknown lines", "%" PRIu64, info->nr_unknown_lines);
	return 0;
}

static int describe(struct session *session, struct writer *out)
{
	struct trace_census census __cleanup(census_clear) = {
		.sink = { .open = count_frame, .close = sink_ignore },
		.first_ns = UINT64_MAX,
	};
	const struct trace_info *info = &session->source->info;
	int err;

	if (info->format == FORMAT_FOLDED) {
		print_row(out, "format", "%s: for inlay flame, tree, browse and diff",
			  info->description);
		return 0;
	}
	if (info->content & TRACE_SAMPLES_ONLY) {
		print_origin(out, info);
		print_debuginfo(out, session);
		return describe_samples(session, out);
	}
	err = session_run(session, &census.sink);
	print_origin(out, info);
	print_columns(out, info->content);
	print_row(out, "return addresses", "%s", describe_sites(session));
	if (err == -ESTALE)
		print_row(out, "debug info", "of another build");
	if (err)
		return err;
	print_amounts(out, session, &census);
	print_fit(out, session);
	return info->sampling.nr_counters ? describe_samples(session, out) : 0;
}

int check_trace(struct session_options *options, const char *path)
{
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct session session __cleanup(session_close) = {};
	struct writer out __cleanup(writer_clear) = {};
	int err = debuginfo_new(&options->debuginfo, &debuginfo), write_err;

	if (!err)
		err = session_open_file(&session, options, NEEDS_FOLDED | NEEDS_SAMPLES, path,
					debuginfo);
	if (err)
		return err;
	writer_init(&out, STDOUT_FILENO, "standard output");
	err = describe(&session, &out);
	write_err = writer_flush(&out);
	return err ? err : write_err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "session/session.h"

#include <string.h>

#include "input/ahead.h"
#include "output/provenance.h"
#include "session/call_sites.h"
#include "session/catch/spikes.h"
#include "session/live.h"
#include "session/pass.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

static bool subtracts(const struct session *session)
{
	return session->options->overhead == OVERHEAD_SUBTRACT;
}

/* Without a build ID, symbol sizes are checked as sites turn up: too late for lines already printed. */
static int check_fit_first(struct session *session)
{
	struct symbols_fit fit;
	int err;

	symbols_get_fit(session->symbols, &fit);
	if (fit.build_id_checked || fit.stored || session->source->is_stream ||
	    !(fit.guessed || session->needs & NEEDS_EARLY_CHECK))
		return 0;
	if (session->sampled)
		err = pass_survey_samples(session->source, session->symbols);
	else
		err = pass_survey(session->source, session->symbols, session->infers, NULL);
	if (err != -ESTALE || !fit.guessed)
		return err;

	log_message(session->options->inline_mode == INLINE_ON ? LOG_ERROR : LOG_NOTE,
		    "%s is not of the running kernel, so inlined functions cannot be shown\n"
		    "name the vmlinux of the traced kernel with -k",
		    session->source->info.name);
	symbols_free(take(session->symbols));
	session->infers = false;
	return session->options->debuginfo.required ? err : 0;
}

static int open_symbols(struct session *session)
{
	const struct session_options *options = session->options;
	const struct trace_info *info = &session->source->info;
	int ret;

	if (info->format == FORMAT_FOLDED || info->content & TRACE_ANNOTATED)
		return 0;
	/* Filters may still name inlined functions, and return values still have types. */
	if (options->inline_mode == INLINE_OFF && !options->debuginfo.vmlinux &&
	    !(session->live && options->selection.graph.count) && !info->stored_symbols)
		return 0;
	ret = symbols_open(session->debuginfo, info, &session->symbols);
	if (ret || !session->symbols)
		return ret;
	if (source_is_watch(session->source))
		return 0;
	if (info->content & TRACE_SAMPLES_ONLY)
		return check_fit_first(session);
	ret = call_sites_choose(options->call_sites, info, session->symbols);
	if (ret < 0)
		return ret;
	session->infers = ret;
	return check_fit_first(session);
}

static int check_columns(const struct trace_info *info, const struct selection *selection)
{
	const struct {
		bool used;
		unsigned int content;
		const char *option, *column, *trace_option;
	} needs[] = {
		{ selection->delay_ms, TRACE_HAS_TIME, "-D", "time", "abstime" },
		{ window_is_set(&selection->window), TRACE_HAS_TIME, "--time", "time", "abstime" },
		{ where_uses(selection->where, WHERE_CPU), TRACE_HAS_CPU, "--where", "CPU", "cpu" },
		{ where_uses(selection->where, WHERE_DURATION), TRACE_HAS_DURATION, "--where",
		  "duration", "duration" },
		{ selection->cpus.size, TRACE_HAS_CPU, "-C", "CPU", "cpu" },
		{ info->format == FORMAT_STACK_TEXT &&
			  (selection->pids.size || selection->tids.size),
		  TRACE_HAS_TASK, selection->pids.size ? "-p" : "--tid", "PID" },
		{ selection->thresh_ns, TRACE_HAS_DURATION, "thresh=", "duration", "duration" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(needs) && info->format != FORMAT_FOLDED; i++) {
		if (!needs[i].used || info->content & needs[i].content)
			continue;
		log_error("%s has no %s column, which %s needs", info->name, needs[i].column,
			  needs[i].option);
		if (info->format != FORMAT_STACK_TEXT)
			log_error("trace with the funcgraph-%s option", needs[i].trace_option);
		return -EINVAL;
	}
	return 0;
}

static int open_file(struct session *session, const char *path, const struct source_config *config)
{
	int err = source_open(path, config, &session->source);

	if (err)
		return err;
	err = check_columns(&session->source->info, &session->options->selection);
	if (err || config->keep_lines)
		return err;
	return source_read_ahead(&session->source);
}

static int check_sample_options(const struct session_options *options, bool is_off_cpu)
{
	if (is_off_cpu && options->sleep == SLEEP_DROP)
		return log_fail(-EINVAL,
				"these are times off the CPU, so --sleep=drop leaves none");
	if (!is_off_cpu && options->sleep == SLEEP_ONLY)
		return log_fail(-EINVAL,
				"samples are of time on a CPU, so --sleep=only leaves none");
	if (options->selection.thresh_ns)
		return log_fail(-EINVAL, "samples know no single calls, so thresh= cannot apply");
	if (options->selection.where || options->selection.first)
		return log_fail(
			-EINVAL,
			"samples know no single calls, so --where and --first cannot apply");
	if (options->overhead == OVERHEAD_SUBTRACT)
		log_note("samples have no tracer's cost in them, so nothing is subtracted");
	return 0;
}

static int open_sampled(struct session *session, const struct source_config *config)
{
	int err = check_sample_options(session->options, false);

	if (err)
		return err;
	return live_sample(session->options, session->debuginfo, config, &session->source);
}

static int open_live(struct session *session, const struct source_config *config)
{
	struct selection *traced = &session->traced;

	if (session->options->sample)
		return open_sampled(session, config);
	*traced = session->options->selection;
	if (session->needs & (NEEDS_WHOLE_CALLS | NEEDS_EVERY_CALL))
		traced->max_depth = 0;
	if (session->needs & NEEDS_WHOLE_CALLS) {
		/* Only calls of -T can be shown, so nothing outside them is needed. */
		if (!traced->graph.count)
			traced->graph = traced->trace;
		traced->trace = traced->notrace = traced->nograph = (struct strlist){};
	}
	signals_catch();
	return live_open(session->options, traced, session->debuginfo, config, &session->source);
}

static int choose_instrument(struct session *session)
{
	const struct trace_info *info = &session->source->info;

	session->sampled = session->options->sample || info->content & TRACE_SAMPLES_ONLY;
	if (!session->sampled || info->format == FORMAT_FOLDED) {
		session->sampled = false;
		return 0;
	}
	if (!info->sampling.nr_counters)
		return log_fail(
			-ENODATA,
			"%s has no samples, which --sample needs, as does any --weight but time and calls\n"
			"record some with inlay record --sample, or with --repeat",
			info->name);
	if (!(session->needs & NEEDS_SAMPLES) || session->options->no_sample)
		return log_fail(-ENODATA,
				"%s has only samples, which know no single calls\n"
				"read it with profile, tree, flame or fold, or record a trace",
				info->name);
	return session->live ?
		       0 :
		       check_sample_options(session->options, sampling_is_off_cpu(&info->sampling));
}

/* The few calls around its spikes would give a view of calls wrong counts and times. */
static int check_watch(const struct session *session)
{
	const char *name = session->source->info.name;
	bool is_watch = source_is_watch(session->source);

	if (!is_watch && session->needs & NEEDS_SPIKES)
		return log_fail(-ENODATA,
				"%s has no spikes: it was not written by inlay catch -o\n"
				"for the slowest calls of a trace, use inlay latency --slowest",
				name);
	if (is_watch && !(session->needs & (NEEDS_SPIKES | NEEDS_TRACE_OR_SPIKES)))
		return log_fail(-ENODATA,
				"%s holds the spikes of a watch, and no whole trace\n"
				"read it with inlay catch or inlay browse",
				name);
	return 0;
}

static int start(struct session *session, const char *path)
{
	const struct source_config config = {
		.keep_lines = session->needs & NEEDS_LINES ||
			      where_needs_values(session->options->selection.where),
		.strict = session->options->strict,
		.rewindable = subtracts(session) && !session->live,
		.accept_folded = session->needs & NEEDS_FOLDED,
		.call_sites = session->options->call_sites,
	};
	int err = session->live ? open_live(session, &config) : open_file(session, path, &config);

	if (err || !session->source)
		return err;
	err = check_watch(session);
	if (!err)
		err = choose_instrument(session);
	if (err)
		return err;
	if (session->source->is_stream)
		signals_catch();
	session->cost = session->source->info.cost;
	return open_symbols(session);
}

int session_open_file(struct session *session, struct session_options *options, unsigned int needs,
		      const char *path, struct debuginfo *debuginfo)
{
	*session = (struct session){ options, needs | NEEDS_SIGNED_TIMES, .debuginfo = debuginfo };
	return start(session, path);
}

int session_open(struct session *session, struct session_options *options, unsigned int needs)
{
	bool live = !options->inputs.count;
	int err;

	*session = (struct session){ options, needs, live, .owns_debuginfo = true };
	if (needs & NEEDS_SOURCES)
		options->debuginfo.sources = true;
	err = debuginfo_new(&options->debuginfo, &session->debuginfo);
	if (err)
		return err;
	return start(session, live ? NULL : options->inputs.items[0]);
}

/* The kernel had to record the hosts of the inlined functions among a recording's roots. */
static int add_recorded_roots(const struct trace_info *info, struct strlist *roots)
{
	const char *rest = trace_info_fact(info, FACT_ROOTS);

	while (rest && *rest) {
		size_t len = strcspn(rest, "\n");
		const char *root = intern_bytes(rest, len);

		if (!root || strlist_add(roots, root))
			return -ENOMEM;
		rest += len + (rest[len] == '\n');
	}
	return 0;
}

/* What the kernel has left for the graph to select. The result borrows from the options. */
static struct selection remaining_selection(const struct session *session)
{
	const struct selection *asked = &session->options->selection;
	struct selection remaining;

	if (!session->live)
		return *asked;
	remaining = (struct selection){ .comms = asked->comms,
					.graph = asked->graph,
					.nograph = asked->nograph,
					.max_depth = asked->max_depth,
					.thresh_ns = asked->thresh_ns,
					.where = asked->where,
					.first = asked->first,
					.window = asked->window };
	if (session->needs & NEEDS_WHOLE_CALLS || session->sampled) {
		remaining.trace = asked->trace;
		remaining.notrace = asked->notrace;
	}
	return remaining;
}

int session_selection(const struct session *session, struct strlist *roots, struct selection *ret)
{
	*ret = remaining_selection(session);
	if (ret->graph.count || session->live || !(session->symbols || session->sampled))
		return 0;
	if (add_recorded_roots(&session->source->info, roots))
		return -ENOMEM;
	ret->graph = *roots;
	return 0;
}

int session_explain(const struct session *session, int err)
{
	struct symbols_fit fit = {};

	if (session->symbols)
		symbols_get_fit(session->symbols, &fit);
	if (err == -ESTALE && fit.guessed)
		log_error("%s is not of the running kernel\n"
			  "name the vmlinux of the traced kernel with -k, or use --no-inline",
			  session->source->info.name);
	return err;
}

static int run_graph(struct session *session, struct overhead *observer, struct sink *sink)
{
	const struct session_options *options = session->options;
	struct strlist roots __cleanup(strlist_clear) = {};
	struct selection selection;
	const struct graph_config config = {
		.selection = &selection,
		.hide = &options->hide,
		.keep_outermost = session->needs & NEEDS_EVERY_CALL,
		.no_inline = options->inline_mode == INLINE_OFF,
		.infer = session->infers,
		.join_chains = session->needs & NEEDS_JOINED,
		.irqs = options->irqs,
		.sleep = options->sleep,
		.subtract = subtracts(session) ? session->cost : (struct tracer_cost){},
		.signed_times = session->needs & NEEDS_SIGNED_TIMES,
		.observer = observer,
	};
	int err;

	if (session_selection(session, &roots, &selection))
		return -ENOMEM;
	err = pass_run(session->source, &config, session->symbols, sink, &session->stats);
	return session_explain(session, err);
}

static bool knows_cost(const struct session *session)
{
	return session->cost.inner_ns > 0 || session->cost.outer_ns > 0;
}

/* To be subtracted, the cost must be known before the first call, which takes a pass of its own. */
static int estimate_cost_first(struct session *session, struct overhead *observer)
{
	if (!session->source->is_stream) {
		int err = pass_survey(session->source, NULL, false, observer);

		if (!err)
			err = overhead_estimate(observer, &session->cost);
		if (err)
			return err;
	}
	if (!knows_cost(session))
		log_warning(
			"nothing is subtracted: %s has too few timed calls to tell the tracer's cost\n"
			"trace more calls, or use inlay record, which measures it",
			session->source->info.name);
	return 0;
}

/* Whatever is left beyond the time that an untraced run took on the CPU is error. */
static void check_against_untraced(struct session *session)
{
	const char *fact = trace_info_fact(&session->source->info,
					   FACT_UNTRACED_COUNTER "task-clock");
	const struct graph_stats *stats = &session->stats;
	double left_ns = (double)graph_stats_running_ns(stats, session->options->sleep);
	uint64_t untraced_ns;

	if (fact && !parse_uint(fact, &untraced_ns) && stats->nr_charged)
		session->cost.error_ns =
			max(session->cost.error_ns,
			    (left_ns - (double)untraced_ns) / (double)stats->nr_charged);
}

/* This goes before the results, unless those are printed as they come. */
static void warn_of_subtraction(const struct session *session)
{
	const struct provenance run = { .stats = &session->stats,
					.subtracted = &session->cost,
					.sleep = session->options->sleep };
	const char *doubt = provenance_doubt(&run);

	if (doubt)
		log_warning("%s\nfor true times, %s", doubt,
			    session->source->info.sampling.nr_counters ?
				    "use --sample, which takes them from this recording's samples" :
				    "sample the workload with --sample, and do not trace it");
}

static int run_subtracting(struct session *session, struct overhead *observer, struct sink *sink)
{
	bool measured = knows_cost(session);
	int err = measured ? 0 : estimate_cost_first(session, observer);

	if (!err)
		err = run_graph(session, measured ? observer : NULL, sink);
	if (!err && measured)
		err = overhead_check(observer, &session->cost);
	if (err)
		return err;
	check_against_untraced(session);
	warn_of_subtraction(session);
	return 0;
}

int session_run(struct session *session, struct sink *sink)
{
	struct overhead *observer __cleanup(overhead_release) = NULL;
	const struct trace_info *info = &session->source->info;
	int err;

	/* A caller that weighs the noise has set the cost, and states the error itself. */
	if (session->needs & NEEDS_SIGNED_TIMES && knows_cost(session))
		return run_graph(session, NULL, sink);
	if (!subtracts(session) && (knows_cost(session) || !(session->needs & NEEDS_TIMES)))
		return run_graph(session, NULL, sink);
	if (!knows_cost(session) && info->content & TRACE_EXITS_ONLY) {
		if (subtracts(session))
			log_warning(
				"nothing is subtracted: %s has exits only, and hides the calls that cost most\n"
				"trace with tracing_thresh at 0",
				info->name);
		return run_graph(session, NULL, sink);
	}

	if (overhead_new(&observer))
		return -ENOMEM;
	if (subtracts(session))
		return run_subtracting(session, observer, sink);
	err = run_graph(session, observer, sink);
	return err ? err : overhead_estimate(observer, &session->cost);
}

void session_close(struct session *session)
{
	symbols_free(session->symbols);
	source_free(session->source);
	if (session->owns_debuginfo)
		debuginfo_free(session->debuginfo);
	*session = (struct session){};
}

// SPDX-License-Identifier: GPL-2.0-only
#include "session/session.h"

#include <string.h>

#include "infer/infer.h"
#include "input/ahead.h"
#include "session/live.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

static bool subtracts(const struct view *view)
{
	return view->settings->overhead == OVERHEAD_SUBTRACT;
}

static bool knows_cost(const struct view *view)
{
	return view->cost.inner_ns > 0 || view->cost.outer_ns > 0;
}

static struct source_config source_config_of(const struct view *view)
{
	return (struct source_config){
		.keep_lines = view->needs & VIEW_LINES,
		.strict = view->settings->strict,
		.rewindable = subtracts(view) && !view->live,
		.accept_folded = view->needs & VIEW_FOLDED,
		.call_sites = view->settings->call_sites,
	};
}

/* *@place follows the start of the batch at hand. */
static int feed(struct source *source, struct graph *graph, bool show_progress, uint64_t *place)
{
	const struct event *events;
	int count;

	while ((count = source_read(source, &events)) > 0) {
		int err = graph_feed(graph, events, count);

		*place = events->place;
		if (err)
			return err;
		if (show_progress && source->bytes_total)
			log_progress("reading: %.0f%% of %s",
				     100.0 * source->bytes_done / source->bytes_total,
				     format_size(source->bytes_total).text);
	}
	return count ?: graph_finish(graph);
}

/* Frees @graph first, as a message needs memory too. */
static void explain_no_memory(const struct trace_info *info, struct graph *graph, uint64_t place)
{
	size_t nr_tasks = graph_nr_tasks(graph);

	graph_free(graph);
	log_error("%s: cannot keep what is needed after %s %llu, with %zu live tasks\n"
		  "allow more memory, or use the part before that place",
		  info->name, place_unit(info), (unsigned long long)place, nr_tasks);
}

static int run_graph(struct view *view, const struct graph_config *config, struct symbols *symbols,
		     struct sink *sink)
{
	/* A progress line would tear the lines that are being printed. */
	bool show_progress = !sink->idle || !isatty(STDOUT_FILENO);
	struct graph *graph __cleanup(graph_release) = NULL;
	uint64_t place = 0;
	int err = graph_new(config, &view->source->info, symbols, sink, &graph);

	if (err)
		return err;
	err = feed(view->source, graph, show_progress, &place);
	if (!view->live)
		log_progress_end();
	view->stats = *graph_get_stats(graph);
	if (err == -ENOMEM)
		explain_no_memory(&view->source->info, take(graph), place);
	return err;
}

/* Reads the whole trace for what can be learnt from it, and goes back to its start. */
static int survey(struct view *view, struct symbols *symbols, struct overhead *observer)
{
	static const struct selection everything;
	struct graph_config config = { .selection = &everything,
				       .infer = symbols && view->infers,
				       .observer = observer };
	struct sink sink = { .open = sink_ignore, .close = sink_ignore };
	int err = run_graph(view, &config, symbols, &sink);

	if (err && err != -ESTALE)
		return err;
	return source_rewind(view->source) ?: err;
}

int view_observe(struct view *view, struct overhead *observer)
{
	return survey(view, NULL, observer);
}

/* Sizes are checked as sites turn up, which is too late for lines that are already printed. */
static int check_fit_first(struct view *view)
{
	struct symbols_fit fit;
	int err;

	symbols_get_fit(view->symbols, &fit);
	if (fit.build_id_checked || fit.stored || view->source->is_stream ||
	    !(fit.guessed || view->needs & VIEW_AS_IT_COMES))
		return 0;
	err = survey(view, view->symbols, NULL);
	if (err != -ESTALE || !fit.guessed)
		return err;

	log_message(view->settings->inline_mode == INLINE_ON ? LOG_ERROR : LOG_NOTE,
		    "%s is not of the running kernel, so inlined functions cannot be shown\n"
		    "name the vmlinux of the traced kernel with -k",
		    view->source->info.name);
	symbols_free(take(view->symbols));
	view->infers = false;
	return view->settings->debuginfo.required ? err : 0;
}

static int start_inferring(struct view *view)
{
	const char *obstacle = inference_obstacle(view->symbols);

	view->infers = !obstacle;
	if (!obstacle)
		return 0;
	if (view->settings->call_sites == CALL_SITES_INFER)
		return log_fail(-ENOTSUP, "cannot infer call sites: %s", obstacle);
	log_note("%s has no return addresses, and call sites cannot be inferred: %s",
		 view->source->info.name, obstacle);
	return 0;
}

static int choose_call_sites(struct view *view)
{
	const struct trace_info *info = &view->source->info;
	enum call_sites wanted = view->settings->call_sites;
	bool has_sites = info->content & TRACE_HAS_SITES;

	if (info->content & TRACE_EXITS_ONLY) {
		log_note("%s has exits only, so inlined functions cannot be shown\n"
			 "trace with tracing_thresh at 0, and use --graph-opts thresh= here",
			 info->name);
		return 0;
	}
	if (wanted == CALL_SITES_INFER || (wanted == CALL_SITES_AUTO && !has_sites))
		return start_inferring(view);
	if (wanted == CALL_SITES_AUTO ||
	    (has_sites && wanted == (info->call_sites ?: CALL_SITES_RETADDR)))
		return 0;
	return log_fail(
		-EINVAL,
		"%s has no return addresses from %s\nleave out --call-sites to use the best that it has",
		info->name,
		wanted == CALL_SITES_RETADDR ? "funcgraph-retaddr" : "a function tracer");
}

static int open_symbols(struct view *view)
{
	const struct settings *settings = view->settings;
	const struct trace_info *info = &view->source->info;
	int err;

	if (info->format == FORMAT_FOLDED || info->content & TRACE_ANNOTATED)
		return 0;
	/* Filters may still name inlined functions, and return values still have types. */
	if (settings->inline_mode == INLINE_OFF && !settings->debuginfo.vmlinux &&
	    !(view->live && settings->selection.graph.count) && !info->stored_symbols)
		return 0;
	err = symbols_open(view->debuginfo, info, &view->symbols);
	if (err || !view->symbols)
		return err;
	return choose_call_sites(view) ?: check_fit_first(view);
}

static int check_selection(const struct view *view)
{
	const struct trace_info *info = &view->source->info;
	const struct selection *selection = &view->settings->selection;
	const struct {
		bool used;
		unsigned int content;
		const char *option, *column, *trace_option;
	} needs[] = {
		{ selection->delay_ms, TRACE_HAS_TIME, "-D", "time", "abstime" },
		{ selection->cpus.size, TRACE_HAS_CPU, "-C", "CPU", "cpu" },
		{ selection->thresh_ns, TRACE_HAS_DURATION, "thresh=", "duration", "duration" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(needs) && info->format != FORMAT_FOLDED; i++) {
		if (needs[i].used && !(info->content & needs[i].content))
			return log_fail(-EINVAL,
					"%s has no %s column, which %s needs\n"
					"trace with the funcgraph-%s option",
					info->name, needs[i].column, needs[i].option,
					needs[i].trace_option);
	}
	return 0;
}

/* What the kernel is to select. The result borrows from the settings. */
static struct selection kernel_selection(const struct view *view)
{
	struct selection selection = view->settings->selection;

	if (view->needs & (VIEW_WHOLE_CALLS | VIEW_EVERY_CALL))
		selection.max_depth = 0;
	if (view->needs & VIEW_WHOLE_CALLS) {
		/* Only calls of -T can be shown, so nothing outside them is needed. */
		if (!selection.graph.count)
			selection.graph = selection.trace;
		selection.trace = selection.notrace = selection.nograph = (struct strlist){};
	}
	return selection;
}

static int start(struct view *view, const char *path)
{
	struct source_config config = source_config_of(view);
	int err;

	if (view->live) {
		signals_catch();
		view->traced = kernel_selection(view);
		err = live_open(view->settings, &view->traced, view->debuginfo, &config,
				&view->source);
	} else {
		err = source_open(path, &config, &view->source) ?: check_selection(view);
		if (!err && !config.keep_lines)
			err = source_read_ahead(&view->source);
	}
	if (err || !view->source)
		return err;
	if (view->source->is_stream)
		signals_catch();
	view->cost = view->source->info.cost;
	return open_symbols(view);
}

int view_open_file(struct view *view, struct settings *settings, unsigned int needs,
		   const char *path, struct debuginfo *debuginfo)
{
	*view = (struct view){ .settings = settings,
			       .needs = needs | VIEW_SIGNED_TIMES,
			       .debuginfo = debuginfo };
	return start(view, path);
}

static int check_operands(const struct command *command, const struct settings *settings)
{
	const struct strlist *operands = &settings->arguments.operands;

	if (operands->count > 1)
		return usage_error(command,
				   "one trace at a time, but '%s' follows '%s'\n"
				   "to trace a command, put -- before it",
				   operands->items[1], operands->items[0]);
	if (!operands->count && !settings_have_target(settings))
		return usage_error(command,
				   "name a trace (- for standard input), or what to trace:\n"
				   "-- COMMAND, -p, --tid, -C, -a or -G");
	if (operands->count && settings->arguments.workload)
		return usage_error(command, "either read '%s' or trace a command, not both",
				   operands->items[0]);
	if (operands->count && (settings->dry_run || settings->list_functions ||
				settings->duration > 0 || settings->max_size))
		return usage_error(
			command,
			"-F, --dry-run, --duration and --max-size are for live tracing, not for '%s'",
			operands->items[0]);
	return 0;
}

int view_open(struct view *view, const struct command *command, struct settings *settings,
	      unsigned int needs)
{
	const struct strlist *operands = &settings->arguments.operands;
	int err = check_operands(command, settings);

	*view = (struct view){ .settings = settings,
			       .needs = needs,
			       .live = !operands->count,
			       .owns_debuginfo = true };
	if (needs & VIEW_SOURCES)
		settings->debuginfo.sources = true;
	err = err ?: debuginfo_new(&settings->debuginfo, &view->debuginfo);
	return err ?: start(view, view->live ? NULL : operands->items[0]);
}

int view_open_output(struct outfile *out, const char *path, const struct settings *settings)
{
	const struct strlist *operands = &settings->arguments.operands;

	return outfile_spare(path, operands->count ? operands->items[0] : NULL)	   ?:
		       outfile_spare(path, settings->debuginfo.vmlinux)		   ?:
		       outfile_spare_debuginfo(path, &settings->debuginfo.modules) ?:
		       outfile_open(out, path, 0666);
}

/* The kernel had to record the hosts of the inlined functions among a recording's roots. */
static int add_recorded_roots(const struct view *view, struct strlist *roots)
{
	const char *rest = view->symbols ? trace_info_fact(&view->source->info, FACT_ROOTS) : NULL;

	while (rest && *rest) {
		size_t len = strcspn(rest, "\n");
		const char *root = intern_bytes(rest, len);

		if (!root || strlist_add(roots, root))
			return -ENOMEM;
		rest += len + (rest[len] == '\n');
	}
	return 0;
}

/* What is left for the graph to select. The result borrows from the settings. */
static struct selection remaining_selection(const struct view *view)
{
	const struct selection *asked = &view->settings->selection;
	struct selection remaining;

	if (!view->live)
		return *asked;
	remaining = (struct selection){ .comms = asked->comms,
					.graph = asked->graph,
					.nograph = asked->nograph,
					.max_depth = asked->max_depth,
					.thresh_ns = asked->thresh_ns };
	if (view->needs & VIEW_WHOLE_CALLS) {
		remaining.trace = asked->trace;
		remaining.notrace = asked->notrace;
	}
	return remaining;
}

static struct graph_config graph_config_of(const struct view *view)
{
	const struct settings *settings = view->settings;
	struct graph_config config = {
		.hide = &settings->hide,
		.keep_outermost = view->needs & VIEW_EVERY_CALL,
		.no_inline = settings->inline_mode == INLINE_OFF,
		.infer = view->infers,
		.join_chains = view->needs & VIEW_JOINED,
		.irqs = settings->irqs,
		.sleep = settings->sleep,
		.signed_times = view->needs & VIEW_SIGNED_TIMES,
	};

	if (subtracts(view))
		config.subtract = view->cost;
	return config;
}

static int estimate_cost(struct view *view, struct overhead *observer)
{
	const char *name = view->source->info.name;
	int err = view->source->is_stream      ? 0 :
		  view_observe(view, observer) ?:
						 overhead_estimate(observer, &view->cost);

	if (!err && !knows_cost(view))
		log_warning(
			"nothing is subtracted: %s has too few timed calls to tell the tracer's cost\n"
			"trace more calls, or use inlay record, which measures it",
			name);
	return err;
}

int view_run(struct view *view, struct sink *sink)
{
	struct overhead *observer __cleanup(overhead_release) = NULL;
	struct strlist roots __cleanup(strlist_clear) = {};
	struct selection selection = remaining_selection(view);
	bool can_estimate = !knows_cost(view) && !(view->source->info.content & TRACE_EXITS_ONLY);
	struct graph_config config;
	struct symbols_fit fit = {};
	int err = 0;

	if (subtracts(view) && !knows_cost(view) && !can_estimate)
		log_warning(
			"nothing is subtracted: %s has exits only, and hides the calls that cost most\n"
			"trace with tracing_thresh at 0",
			view->source->info.name);
	if (!selection.graph.count && !view->live) {
		err = add_recorded_roots(view, &roots);
		selection.graph = roots;
	}
	if (!err && can_estimate && (subtracts(view) || view->needs & VIEW_TIMES))
		err = overhead_new(&observer);
	if (!err && observer && subtracts(view))
		err = estimate_cost(view, observer);
	if (err)
		return err;

	config = graph_config_of(view);
	config.selection = &selection;
	config.observer = subtracts(view) ? NULL : observer;
	err = run_graph(view, &config, view->symbols, sink);

	if (view->symbols)
		symbols_get_fit(view->symbols, &fit);
	if (err == -ESTALE && fit.guessed)
		log_error(
			"%s is not of the running kernel\nname the vmlinux of the traced kernel with -k, or use --no-inline",
			view->source->info.name);
	return err ?: config.observer ? overhead_estimate(observer, &view->cost) : 0;
}

double view_tracer_ns(const struct view *view)
{
	return view->cost.inner_ns * view->stats.nr_charged +
	       view->cost.outer_ns * view->stats.nr_charged_outer;
}

double view_tracer_share(const struct view *view)
{
	double cost_ns = view_tracer_ns(view);

	if (subtracts(view) || cost_ns <= 0 || view->stats.total_ns <= 0 ||
	    view->settings->sleep == SLEEP_ONLY)
		return -1;
	return min(cost_ns / view->stats.total_ns, 1.0);
}

void view_close(struct view *view)
{
	symbols_free(view->symbols);
	source_free(view->source);
	if (view->owns_debuginfo)
		debuginfo_free(view->debuginfo);
	*view = (struct view){};
}

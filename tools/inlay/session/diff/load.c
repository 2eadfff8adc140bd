// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/load.h"

#include <sys/stat.h>

#include "analysis/diff/collect.h"
#include "analysis/diff/digest.h"
#include "session/diff/instrument.h"
#include "session/diff/operand.h"
#include "session/diff/sampled_run.h"
#include "session/pass.h"
#include "session/stacks.h"
#include "session/summary.h"
#include "trace/facts.h"
#include "util/log.h"
#include "util/stats.h"

struct run_loader {
	struct result *result;
	const struct load_config *config;
	/* Borrowed copies, adjusted to what the inputs allow. */
	struct session_options options[NR_SIDES];
	struct session *sessions[NR_SIDES]; /* one for each run */
	struct overhead *observers[NR_SIDES];
	bool has_folded, has_traces, has_exits_only, lacks_calibration;
	struct comparison_config *terms;

	/* Where a step failed. */
	enum diff_side side;
	const char *path;
};

typedef int step_fn(struct run_loader *loader, struct session *session, struct diff_run *run);

static void loader_clear(struct run_loader *loader)
{
	for_each_side(side) {
		for (size_t i = 0; i < loader->result->series[side].nr_runs; i++)
			session_close(&loader->sessions[side][i]);
		free(loader->sessions[side]);
		overhead_free(loader->observers[side]);
	}
}

static int list_runs(struct run_loader *loader, enum diff_side side)
{
	struct operand operand __cleanup(operand_clear) = {};
	struct series *series = &loader->result->series[side];
	int err = operand_read(series->path, &operand);

	loader->side = side;
	loader->path = series->path;
	if (err)
		return err;
	if (!operand.runs.count)
		return log_fail(-ENODATA, "%s holds only directories: suites do not nest",
				series->path);
	if (operand.benchmarks.count)
		log_warning("%s is ignored, as are all directories beside runs",
			    operand.benchmarks.items[0]);

	series->runs = calloc(operand.runs.count, sizeof(*series->runs));
	loader->sessions[side] = calloc(operand.runs.count, sizeof(struct session));
	if (!series->runs || !loader->sessions[side])
		return -ENOMEM;
	for (; series->nr_runs < operand.runs.count; series->nr_runs++)
		series->runs[series->nr_runs].path = operand.runs.items[series->nr_runs];
	return 0;
}

static bool can_reopen(const char *path)
{
	struct stat status;

	return path && strcmp(path, "-") != 0 && !stat(path, &status) && S_ISREG(status.st_mode);
}

/* There may be more runs than a process can have open, so only pipes stay open between steps. */
static int take_step(struct run_loader *loader, step_fn *step, bool is_last, size_t index)
{
	enum diff_side side = loader->side;
	struct diff_run *run = &loader->result->series[side].runs[index];
	struct session *session = &loader->sessions[side][index];
	bool again = !is_last && can_reopen(run->path);
	enum log_level level = log_set_level(LOG_ERROR);
	int err = 0;

	/* What is worth a warning is said the last time, and a note once for a side. */
	if (!again)
		log_set_level(index && level == LOG_NOTE ? LOG_WARNING : level);
	loader->path = run->path;
	if (!session->source)
		err = session_open_file(session, &loader->options[side],
					NEEDS_FOLDED | NEEDS_SOURCES | NEEDS_SAMPLES, run->path,
					loader->config->debuginfo[side]);
	if (!err)
		err = step(loader, session, run);
	if (again || is_last)
		session_close(session);
	log_set_level(level);
	return err;
}

static int for_all_runs(struct run_loader *loader, step_fn *step, bool is_last)
{
	for_each_side(side) {
		loader->side = side;
		for (size_t i = 0; i < loader->result->series[side].nr_runs; i++) {
			int err = take_step(loader, step, is_last, i);

			if (err)
				return err;
		}
	}
	return 0;
}

static int survey_run(struct run_loader *loader, struct session *session, struct diff_run *run)
{
	struct source *source = session->source;
	bool stays_open = !can_reopen(run->path);
	int err;

	run->info.format = source->info.format;
	run->info.content = source->info.content;
	run->info.cost = source->info.cost;
	run->info.sampling = source->info.sampling;
	if (stays_open && (source->is_stream || source->info.format == FORMAT_FOLDED))
		return 0;
	err = digest_read(source, loader->config->tree.weight == WEIGHT_CALLS, &run->digest);
	if (err || !stays_open)
		return err;
	return source_rewind(source);
}

/* Copies are dropped before anything else, so that they have no say in the tracer's cost either. */
static int survey_runs(struct run_loader *loader)
{
	int err = for_all_runs(loader, survey_run, false);

	if (err)
		return err;
	if (digest_mark_copies(loader->result))
		return -ENOMEM;
	for_each_side(side) {
		struct series *series = &loader->result->series[side];
		struct session *sessions = loader->sessions[side];
		size_t kept = 0;

		for (size_t i = 0; i < series->nr_runs; i++) {
			const struct trace_info *info = &series->runs[i].info;

			if (series->runs[i].is_copy) {
				session_close(&sessions[i]);
				continue;
			}
			loader->has_folded |= info->format == FORMAT_FOLDED;
			loader->has_traces |= info->format != FORMAT_FOLDED;
			loader->has_exits_only |= (info->content & TRACE_EXITS_ONLY) != 0;
			loader->lacks_calibration |= !info->cost.inner_ns && !info->cost.outer_ns;
			sessions[kept] = sessions[i];
			series->runs[kept++] = series->runs[i];
		}
		series->nr_runs = kept;
	}
	return 0;
}

static int observe_run(struct run_loader *loader, struct session *session, struct diff_run *run)
{
	return pass_survey(session->source, NULL, false, loader->observers[loader->side]);
}

static int keep_info(struct trace_info *to, const struct trace_info *from)
{
	int err = 0;

	to->content = from->content;
	to->release = from->release;
	to->build_id = from->build_id;
	to->nr_unmarked_lost = from->nr_unmarked_lost;
	to->is_cut = from->is_cut;
	for (size_t i = 0; i < from->nr_facts && !err; i++)
		err = trace_info_set_fact(to, from->facts[i].key, from->facts[i].value);
	return err;
}

static int read_tree(const struct run_loader *loader, struct session *session, struct tree **tree)
{
	const char *name = session->source->info.name;
	int err;

	if (session->source->info.format == FORMAT_FOLDED) {
		err = stacks_read(session, &loader->config->tree, tree);
		if (!err && !tree_weight(*tree, (*tree)->top).total)
			return log_fail(-ENODATA, "%s has no stack with a count above zero", name);
		return err;
	}
	if (tree_new(&loader->config->tree, NULL, tree))
		return -ENOMEM;
	collect_observe(*tree);
	err = session_run(session, &(*tree)->sink);
	if (err)
		return err;
	if ((*tree)->nr_nodes == 1)
		return log_fail(-ENODATA, "%s has no calls to compare", name);
	return tree_finish(*tree);
}

static int read_run(struct run_loader *loader, struct session *session, struct diff_run *run)
{
	struct series *series = &loader->result->series[loader->side];
	struct tree *tree __cleanup(tree_release) = NULL;
	bool by_time = loader->config->tree.weight == WEIGHT_TIME;
	bool places_calls = session->symbols && session->options->inline_mode != INLINE_OFF;
	int err;

	session->cost = series->cost;
	err = read_tree(loader, session, &tree);
	if (err)
		return err;
	err = collect_run(series, run, tree, session->symbols);
	if (err)
		return err;
	run->stats = session->stats;
	if (run == series->runs && session->symbols && !loader->result->name)
		session_note_fit(session);
	series->resolved |= places_calls && run->stats.nr_unresolved < run->stats.nr_calls;

	/* What only one side can count would pass for a change. */
	if (loader->has_folded && by_time)
		run->stats.irq_ns = run->stats.sleep_ns = 0;
	/* With --weight=calls, the user has said that folded text counts calls. */
	for (size_t i = 0; loader->has_folded && i < run->nr_stacks; i++)
		run->stacks[i].calls = by_time ? 0 : run->stacks[i].self;
	return keep_info(&run->info, &session->source->info);
}

static int read_sampled_run(struct run_loader *loader, struct session *session,
			    struct diff_run *run)
{
	struct series *series = &loader->result->series[loader->side];
	const struct diff_run *first = loader->result->series[SIDE_BASE].runs;
	struct metric *common = &loader->terms->metric, metric;
	int err = sampled_run_read(session, &loader->config->tree, series, run, &metric);

	if (err)
		return err;
	if (run == first)
		*common = metric;
	if (strcmp(metric.name, common->name) != 0)
		return log_fail(-EINVAL,
				"the samples of %s tell %s, and those of %s %s\n"
				"sample both sides alike, or compare them with --weight=samples",
				first->path, common->name, run->path, metric.name);
	if (run == series->runs && session->symbols && !loader->result->name)
		session_note_fit(session);
	return keep_info(&run->info, &session->source->info);
}

/* Calls are of use only if every run has all of them. */
static int check_calls(struct result *result)
{
	const struct diff_run *partial = NULL;
	bool all_traced = true;

	for_each_side(side) {
		const struct series *series = &result->series[side];

		for (const struct diff_run *run = series->runs;
		     run < series->runs + series->nr_runs; run++) {
			all_traced &= run->nr_traced > 0;
			if (run->nr_traced &&
			    (run_lost_events(run) || trace_info_fact(&run->info, FACT_STOPPED)))
				partial = partial ?: run;
		}
	}
	for_each_side(side) {
		for (size_t i = 0; (partial || !all_traced) && i < result->series[side].nr_runs;
		     i++)
			result->series[side].runs[i].nr_traced = 0;
	}
	if (!partial)
		return 0;
	return result_warn(result,
			   "the trace of %s is not whole, so no calls are compared: "
			   "trace less, as with -T, or give record a larger -m",
			   partial->path);
}

/* A machine's speed has no say in instructions or misses. A map of bpftrace may count anything. */
static bool can_drift(const struct metric *metric)
{
	return metric->unit != UNIT_EVENTS || strstr(metric->name, "cycles") ||
	       metric->name[0] == '@';
}

static int read_samples(struct run_loader *loader)
{
	int err;

	for_each_side(side)
		loader->options[side].overhead = OVERHEAD_KEEP;
	err = for_all_runs(loader, read_sampled_run, true);
	if (err)
		return err;
	loader->terms->keep_drift |= !can_drift(&loader->terms->metric);
	return check_calls(loader->result);
}

static int median_calibration(struct series *series)
{
	double *inner __cleanup(memory_release) = calloc(series->nr_runs + 1, 3 * sizeof(*inner));
	double *outer, *error;

	if (!inner)
		return -ENOMEM;
	outer = inner + series->nr_runs;
	error = outer + series->nr_runs;
	for (size_t i = 0; i < series->nr_runs; i++) {
		inner[i] = series->runs[i].info.cost.inner_ns;
		outer[i] = series->runs[i].info.cost.outer_ns;
		error[i] = series->runs[i].info.cost.error_ns;
	}
	series->cost = (struct tracer_cost){ stats_median(inner, series->nr_runs),
					     stats_median(outer, series->nr_runs),
					     stats_median(error, series->nr_runs) };
	return 0;
}

/* One method for both sides, so that its bias cancels. */
static int find_costs(struct run_loader *loader)
{
	struct series *pair = loader->result->series;
	struct overhead **observers = loader->observers;
	int err;

	if (!loader->lacks_calibration) {
		err = median_calibration(&pair[SIDE_BASE]);
		return err ? err : median_calibration(&pair[SIDE_NEW]);
	}
	if (loader->has_exits_only)
		return 0;
	if (overhead_new(&observers[SIDE_BASE]) || overhead_new(&observers[SIDE_NEW]))
		return -ENOMEM;
	err = for_all_runs(loader, observe_run, false);
	for (enum diff_side side = SIDE_BASE; side < NR_SIDES && !err; side++)
		err = overhead_estimate(observers[side], &pair[side].cost);
	return err;
}

static const char *why_no_cost(const struct run_loader *loader)
{
	if (loader->has_folded)
		return "folded text has no call counts, and keeps interrupts and sleep in";
	if (loader->has_exits_only)
		return "a trace of exits only hides the calls that cost most";
	return "there are too few timed calls to tell the tracer's cost";
}

/* Chooses for both sides alike whether the tracer's cost, interrupts and sleep are taken out. */
static int choose_corrections(struct run_loader *loader)
{
	struct series *pair = loader->result->series;
	bool wanted = loader->options->overhead == OVERHEAD_SUBTRACT &&
		      loader->config->tree.weight == WEIGHT_TIME;
	int err = wanted && !loader->has_folded ? find_costs(loader) : 0;
	bool known = pair[SIDE_BASE].cost.outer_ns > 0 && pair[SIDE_NEW].cost.outer_ns > 0;

	if (loader->has_folded && loader->has_traces)
		err = result_warn(
			loader->result,
			"folded text has no unit: beside a trace, its counts are taken for %s",
			loader->config->tree.weight == WEIGHT_TIME ? "nanoseconds" : "calls");
	if (known)
		series_reconcile_costs(pair);
	for_each_side(side) {
		struct session_options *options = &loader->options[side];

		pair[side].subtracted = known;
		options->overhead = known ? OVERHEAD_SUBTRACT : OVERHEAD_KEEP;
		if (loader->has_folded) {
			options->irqs = IRQS_KEEP;
			options->sleep = SLEEP_KEEP;
		}
	}
	if (err || known || !wanted)
		return err;
	return result_warn(loader->result, "no overhead was subtracted: %s", why_no_cost(loader));
}

static int choose_metric(const struct run_loader *loader)
{
	struct metric *metric = &loader->terms->metric;
	struct result *result = loader->result;

	*metric = METRIC_CALLS;
	if (loader->config->tree.weight == WEIGHT_CALLS)
		return 0;
	*metric = loader->has_folded ? METRIC_SAMPLES : METRIC_TIME;
	for_each_side(side) {
		for (size_t i = 0; i < result->series[side].nr_runs; i++) {
			const struct diff_run *run = &result->series[side].runs[i];

			if (run->info.format != FORMAT_FOLDED &&
			    !(run->info.content & TRACE_HAS_DURATION))
				return result_refuse(
					result, side,
					"%s has no durations: --weight=calls compares calls",
					run->path);
		}
	}
	return 0;
}

static int read_runs(struct run_loader *loader)
{
	const struct load_config *config = loader->config;
	const struct instrument_wishes wishes = { config->options, config->tree.weight,
						  config->metric };
	int err;

	for_each_side(side) {
		err = list_runs(loader, side);
		if (err)
			return err;
	}
	err = survey_runs(loader);
	if (!err)
		err = instrument_choose(loader->result, &wishes, &loader->terms->sampled);
	if (err || loader->result->refusal)
		return err;
	if (loader->terms->sampled)
		return read_samples(loader);
	err = choose_corrections(loader);
	if (err)
		return err;
	err = for_all_runs(loader, read_run, true);
	return err ? err : choose_metric(loader);
}

int diff_load(struct result *result, const struct load_config *config,
	      struct comparison_config *terms)
{
	struct run_loader loader __cleanup(loader_clear) = {
		.result = result,
		.config = config,
		.terms = terms,
		.options = { config->options[SIDE_BASE], config->options[SIDE_NEW] },
	};
	int err = read_runs(&loader);

	if (!err || err == -ENOMEM)
		return err;
	return result_refuse(result, loader.side, "no verdict: %s %s %s", side_name(loader.side),
			     loader.path,
			     err == -ESTALE ? "does not match its debug info" : "cannot be used");
}

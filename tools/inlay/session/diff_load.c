// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff_load.h"

#include <sys/stat.h>

#include "analysis/diff/collect.h"
#include "analysis/diff/copies.h"
#include "session/diff_inputs.h"
#include "session/diff_outline.h"
#include "session/pass.h"
#include "session/stacks.h"
#include "session/summary.h"
#include "util/log.h"
#include "util/stats.h"

struct loader {
	struct result *result;
	const struct load_config *config;
	struct session_options
		options[NR_SIDES]; /* borrowed copies, adjusted to what the inputs allow */
	struct session *sessions[NR_SIDES]; /* one for each run */
	struct overhead *observers[NR_SIDES];
	bool has_folded, has_traces, has_exits_only, lacks_calibration;

	/* Where a step failed. */
	enum side_id side;
	const char *path;
};

typedef int step_fn(struct loader *loader, struct session *session, struct run *run);

static void loader_clear(struct loader *loader)
{
	for_each_side(side) {
		for (size_t i = 0; i < loader->result->sides[side].nr_runs; i++)
			session_close(&loader->sessions[side][i]);
		free(loader->sessions[side]);
		overhead_free(loader->observers[side]);
	}
}

static int list_runs(struct loader *loader, enum side_id id)
{
	struct listing listing __cleanup(listing_clear) = {};
	struct diff_side *side = &loader->result->sides[id];
	int err = listing_read(side->path, &listing);

	loader->side = id;
	loader->path = side->path;
	if (err)
		return err;
	if (!listing.runs.count)
		return log_fail(-ENODATA, "%s holds only directories: suites do not nest",
				side->path);
	if (listing.benchmarks.count)
		log_warning("%s is ignored, as are all directories beside runs",
			    listing.benchmarks.items[0]);

	side->runs = calloc(listing.runs.count, sizeof(*side->runs));
	loader->sessions[id] = calloc(listing.runs.count, sizeof(struct session));
	if (!side->runs || !loader->sessions[id])
		return -ENOMEM;
	for (; side->nr_runs < listing.runs.count; side->nr_runs++)
		side->runs[side->nr_runs].path = listing.runs.items[side->nr_runs];
	return 0;
}

static bool can_reopen(const char *path)
{
	struct stat status;

	return path && strcmp(path, "-") != 0 && !stat(path, &status) && S_ISREG(status.st_mode);
}

/* There may be more runs than a process can have open, so only pipes stay open between steps. */
static int take_step(struct loader *loader, step_fn *step, bool is_last, size_t index)
{
	enum side_id side = loader->side;
	struct run *run = &loader->result->sides[side].runs[index];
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
					NEEDS_FOLDED | NEEDS_SOURCES, run->path,
					loader->config->debuginfo[side]);
	err = err ?: step(loader, session, run);
	if (again || is_last)
		session_close(session);
	log_set_level(level);
	return err;
}

static int for_all_runs(struct loader *loader, step_fn *step, bool is_last)
{
	for_each_side(side) {
		loader->side = side;
		for (size_t i = 0; i < loader->result->sides[side].nr_runs; i++) {
			int err = take_step(loader, step, is_last, i);

			if (err)
				return err;
		}
	}
	return 0;
}

static int survey_run(struct loader *loader, struct session *session, struct run *run)
{
	const struct trace_info *info = &session->source->info;

	run->info.cost = info->cost;
	loader->has_folded |= info->format == FORMAT_FOLDED;
	loader->has_traces |= info->format != FORMAT_FOLDED;
	loader->has_exits_only |= (info->content & TRACE_EXITS_ONLY) != 0;
	loader->lacks_calibration |= !info->cost.inner_ns && !info->cost.outer_ns;
	return 0;
}

static int outline_run(struct loader *loader, struct session *session, struct run *run)
{
	bool counts_calls = loader->config->tree.weight == WEIGHT_CALLS;
	bool stays_open = !can_reopen(run->path);
	struct source *source = session->source;
	int err;

	if (stays_open && (source->is_stream || source->info.format == FORMAT_FOLDED))
		return 0;
	err = outline_read(source, counts_calls, &run->outline);
	if (err || !stays_open)
		return err;
	return source_rewind(source);
}

/* Before anything else, so that a copy has no say in the tracer's cost either. */
static int drop_copies(struct loader *loader)
{
	int err = for_all_runs(loader, outline_run, false);

	if (err)
		return err;
	if (copies_mark(loader->result))
		return -ENOMEM;
	for_each_side(id) {
		struct diff_side *side = &loader->result->sides[id];
		struct session *sessions = loader->sessions[id];
		size_t kept = 0;

		for (size_t i = 0; i < side->nr_runs; i++) {
			if (side->runs[i].is_copy) {
				session_close(&sessions[i]);
				continue;
			}
			sessions[kept] = sessions[i];
			side->runs[kept++] = side->runs[i];
		}
		side->nr_runs = kept;
	}
	return 0;
}

static int observe_run(struct loader *loader, struct session *session, struct run *run)
{
	return pass_survey(session->source, NULL, false, loader->observers[loader->side]);
}

static int keep_info(struct trace_info *to, const struct trace_info *from)
{
	int err = 0;

	to->format = from->format;
	to->content = from->content;
	to->release = from->release;
	to->build_id = from->build_id;
	to->nr_unmarked_lost = from->nr_unmarked_lost;
	to->is_cut = from->is_cut;
	for (size_t i = 0; i < from->nr_facts && !err; i++)
		err = trace_info_set_fact(to, from->facts[i].key, from->facts[i].value);
	return err;
}

static int read_tree(const struct loader *loader, struct session *session, struct tree **tree)
{
	struct collector collector;
	int err;

	if (session->source->info.format == FORMAT_FOLDED) {
		err = stacks_read(session, &loader->config->tree, tree);
		if (!err && !(*tree)->top->total_ns)
			return log_fail(-ENODATA, "%s has no stack with a count above zero",
					session->source->info.name);
		return err;
	}
	err = tree_new(&loader->config->tree, tree);
	if (err)
		return err;
	collector_init(&collector, *tree);
	err = session_run(session, &collector.sink) ?: tree_finish(*tree);
	if (!err && !(*tree)->top->total_calls)
		return log_fail(-ENODATA, "%s has no calls to compare", session->source->info.name);
	return err;
}

/* What only one side can count would pass for a change. */
static void forget_what_folding_loses(struct run *run)
{
	run->stats.irq_ns = 0;
	run->stats.sleep_ns = 0;
	for (size_t i = 0; i < run->nr_stacks; i++)
		run->stacks[i].calls = 0;
}

static int read_run(struct loader *loader, struct session *session, struct run *run)
{
	struct diff_side *side = &loader->result->sides[loader->side];
	struct tree *tree __cleanup(tree_release) = NULL;
	bool places_calls = session->symbols && session->options->inline_mode != INLINE_OFF;
	int err;

	session->cost = side->cost;
	err = read_tree(loader, session, &tree)			     ?:
		      collect_run(side, run, tree, session->symbols) ?:
		      keep_info(&run->info, &session->source->info);
	if (err)
		return err;
	run->stats = session->stats;
	if (run == side->runs && session->symbols && !loader->result->name)
		session_note_fit(session);
	side->resolved |= places_calls && run->stats.nr_unresolved < run->stats.nr_calls;

	if (loader->has_folded && loader->config->tree.weight == WEIGHT_TIME)
		forget_what_folding_loses(run);
	/* Only the user can know that folded text counts calls. */
	if (run->info.format == FORMAT_FOLDED && loader->config->tree.weight == WEIGHT_CALLS) {
		for (size_t i = 0; i < run->nr_stacks; i++)
			run->stacks[i].calls = run->stacks[i].self;
	}
	return 0;
}

static int median_calibration(struct diff_side *side)
{
	double *inner __cleanup(memory_release) = calloc(side->nr_runs, 3 * sizeof(*inner));
	double *outer, *error;

	if (!inner)
		return -ENOMEM;
	outer = inner + side->nr_runs;
	error = outer + side->nr_runs;
	for (size_t i = 0; i < side->nr_runs; i++) {
		inner[i] = side->runs[i].info.cost.inner_ns;
		outer[i] = side->runs[i].info.cost.outer_ns;
		error[i] = side->runs[i].info.cost.error_ns;
	}
	side->cost = (struct tracer_cost){ stats_median(inner, side->nr_runs),
					   stats_median(outer, side->nr_runs),
					   stats_median(error, side->nr_runs) };
	return 0;
}

/* One method for both sides, so that its bias cancels. */
static int find_costs(struct loader *loader)
{
	struct diff_side *sides = loader->result->sides;
	struct overhead **observers = loader->observers;

	if (!loader->lacks_calibration)
		return median_calibration(&sides[SIDE_BASE]) ?:
							       median_calibration(&sides[SIDE_NEW]);
	if (loader->has_exits_only)
		return 0;
	return overhead_new(&observers[SIDE_BASE])				       ?:
		       overhead_new(&observers[SIDE_NEW])			       ?:
		       for_all_runs(loader, observe_run, false)			       ?:
		       overhead_estimate(observers[SIDE_BASE], &sides[SIDE_BASE].cost) ?:
		       overhead_estimate(observers[SIDE_NEW], &sides[SIDE_NEW].cost);
}

static const char *why_no_cost(const struct loader *loader)
{
	if (loader->has_folded)
		return "folded text has no call counts, and keeps interrupts and sleep in";
	if (loader->has_exits_only)
		return "a trace of exits only hides the calls that cost most";
	return "there are too few timed calls to tell the tracer's cost";
}

static int settle_terms(struct loader *loader)
{
	struct diff_side *sides = loader->result->sides;
	bool wanted = loader->options->overhead == OVERHEAD_SUBTRACT &&
		      loader->config->tree.weight == WEIGHT_TIME;
	int err = wanted && !loader->has_folded ? find_costs(loader) : 0;
	bool known = sides[SIDE_BASE].cost.outer_ns > 0 && sides[SIDE_NEW].cost.outer_ns > 0;

	if (loader->has_folded && loader->has_traces)
		err = result_warn(
			loader->result,
			"folded text has no unit: beside a trace, its counts are taken for %s",
			loader->config->tree.weight == WEIGHT_TIME ? "nanoseconds" : "calls");
	if (known)
		sides_reconcile_costs(sides);
	for_each_side(side) {
		struct session_options *options = &loader->options[side];

		sides[side].subtracted = known;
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

static int choose_unit(const struct loader *loader, enum unit *unit)
{
	struct result *result = loader->result;

	*unit = loader->config->tree.weight == WEIGHT_CALLS ? UNIT_CALLS :
		loader->has_folded			    ? UNIT_SAMPLES :
							      UNIT_NS;
	for_each_side(side) {
		for (size_t i = 0; *unit != UNIT_CALLS && i < result->sides[side].nr_runs; i++) {
			const struct run *run = &result->sides[side].runs[i];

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

int diff_load(struct result *result, const struct load_config *config, enum unit *unit)
{
	struct loader loader __cleanup(loader_clear) = {
		.result = result,
		.config = config,
		.options = { *config->options[SIDE_BASE], *config->options[SIDE_NEW] },
	};
	int err = list_runs(&loader, SIDE_BASE)			   ?:
			  list_runs(&loader, SIDE_NEW)		   ?:
			  drop_copies(&loader)			   ?:
			  for_all_runs(&loader, survey_run, false) ?:
			  settle_terms(&loader)			   ?:
			  for_all_runs(&loader, read_run, true);

	if (!err || err == -ENOMEM)
		return err ?: choose_unit(&loader, unit);
	return result_refuse(result, loader.side, "no verdict: %s %s %s", side_name(loader.side),
			     loader.path,
			     err == -ESTALE ? "does not match its debug info" : "cannot be used");
}

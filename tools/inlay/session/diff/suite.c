// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/suite.h"

#include "analysis/diff/verdict.h"
#include "session/diff/operand.h"
#include "util/log.h"

static const char *benchmark_name(const struct strlist *paths, size_t index)
{
	return index < paths->count ? strrchr(paths->items[index], '/') + 1 : NULL;
}

/* Both lists are sorted. */
static void pair_benchmarks(struct suite *suite, const struct strlist *base,
			    const struct strlist *new)
{
	for (size_t i = 0, j = 0; i < base->count || j < new->count;) {
		const char *in_base = benchmark_name(base, i), *in_new = benchmark_name(new, j);
		int order = !in_base ? 1 : !in_new ? -1 : strverscmp(in_base, in_new);
		struct result *result = &suite->results[suite->count++];

		result->name = order <= 0 ? in_base : in_new;
		if (order <= 0)
			result->series[SIDE_BASE].path = base->items[i++];
		if (order >= 0)
			result->series[SIDE_NEW].path = new->items[j++];
		if (order) {
			result->skipped = true;
			result->refusal = order < 0 ? "NEW lacks it" : "BASE lacks it";
		}
	}
}

static int plan(struct suite *suite, const char *const paths[NR_SIDES])
{
	struct operand base __cleanup(operand_clear) = {}, new __cleanup(operand_clear) = {};
	int base_err = operand_read(paths[SIDE_BASE], &base);
	int err = base_err ? base_err : operand_read(paths[SIDE_NEW], &new);
	enum diff_side culprit = base_err ? SIDE_BASE : SIDE_NEW;

	if (err == -ENOMEM)
		return err;
	suite->results = calloc(base.benchmarks.count + new.benchmarks.count + 1,
				sizeof(*suite->results));
	if (!suite->results)
		return -ENOMEM;

	if (!err && base.benchmarks.count && new.benchmarks.count) {
		if (base.runs.count || new.runs.count)
			log_warning("%s is ignored, as are all files beside a suite's directories",
				    base.runs.count ? base.runs.items[0] : new.runs.items[0]);
		pair_benchmarks(suite, &base.benchmarks, &new.benchmarks);
		return 0;
	}

	suite->count = 1;
	for_each_side(side)
		suite->results->series[side].path = paths[side];
	if (err)
		return result_refuse(suite->results, culprit, "no verdict: %s %s cannot be used",
				     side_name(culprit), paths[culprit]);
	if (base.runs.count && new.runs.count)
		return 0;
	return result_refuse(
		suite->results, SIDE_NEW,
		"%s is a directory, which makes %s a suite, but the other side is none",
		(base.benchmarks.count ? &base : &new)->benchmarks.items[0],
		side_name(base.benchmarks.count ? SIDE_BASE : SIDE_NEW));
}

static int judge_benchmark(struct result *result, const struct load_config *load,
			   struct result_config config)
{
	int err = diff_load(result, load, &config.comparison);
	const char *base, *new;

	if (err || result->refusal)
		return err;
	base = result->series[SIDE_BASE].runs->info.build_id;
	new = result->series[SIDE_NEW].runs->info.build_id;
	if (base && new)
		config.comparison.same_build = base == new;
	return verdict_reach(result, &config);
}

/* A misspelt name must not pass for a limit that was met. */
static int check_limits_apply(const struct suite *suite, const struct gate *gate)
{
	for (size_t i = 0; i < gate->count; i++) {
		bool judged = false, found = false;

		for (const struct result *at = suite->results; at < suite->results + suite->count;
		     at++) {
			judged |= !at->refusal;
			found |= !at->refusal && at->checks[i].outcome != OUTCOME_ABSENT;
		}
		if (judged && !found)
			return log_fail(-ENOENT,
					"--fail-above: neither side has a function called %s\n"
					"name it as --all does, without suffixes such as .isra.0",
					gate->limits[i].function);
	}
	return 0;
}

int suite_judge(struct suite *suite, const char *const paths[NR_SIDES],
		const struct load_config *load, const struct result_config *judge)
{
	int err = plan(suite, paths);
	bool any_pair = false;

	for (size_t i = 0; i < suite->count && !err; i++) {
		any_pair |= !suite->results[i].skipped;
		if (!suite->results[i].refusal)
			err = judge_benchmark(&suite->results[i], load, *judge);
	}
	if (!err && !any_pair)
		log_error("%s and %s have no benchmark in common", paths[SIDE_BASE],
			  paths[SIDE_NEW]);
	return err ? err : check_limits_apply(suite, judge->gate);
}

void suite_clear(struct suite *suite)
{
	for (size_t i = 0; i < suite->count; i++)
		result_clear(&suite->results[i]);
	free(suite->results);
	*suite = (struct suite){};
}

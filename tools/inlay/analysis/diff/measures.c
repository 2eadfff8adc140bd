// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/measures.h"

#include <errno.h>
#include <math.h>

#include "trace/facts.h"
#include "util/text/prefix.h"

/* Returns a run's figure, or NAN if it has none. */
typedef double figure_fn(const struct diff_run *run, const char *key);

static double irq_time(const struct diff_run *run, const char *key)
{
	/* Little but the error of the subtraction may be left. */
	return fmax((double)run->stats.irq_ns, 0);
}

static double sleep_time(const struct diff_run *run, const char *key)
{
	return fmax((double)run->stats.sleep_ns, 0);
}

/* Returns 1, or 0 if a run lacks the figure. */
static int estimate_figure(const struct comparison *comparison, figure_fn *figure, const char *key,
			   struct estimate *ret)
{
	struct experiment plain = comparison->experiment, *experiment = &plain;
	struct observation *runs __cleanup(memory_release) = calloc(experiment_size(experiment),
								    sizeof(*runs));
	struct sum sum = sum_start(experiment);
	size_t column = 0;

	if (!runs)
		return -ENOMEM;
	/* These figures are no counts of samples. */
	plain.samples = NULL;
	for_each_side(side) {
		for (size_t i = 0; i < experiment->nr_runs[side]; i++, column++) {
			runs[column].self = figure(&comparison->series[side].runs[i], key) /
					    comparison->divisors[column];
			if (isnan(runs[column].self))
				return 0;
		}
	}
	sum_add(&sum, experiment, runs);
	*ret = sum_estimate(&sum, experiment);
	/* One figure a side shows nothing of the noise. */
	if (experiment_size(experiment) == 2)
		ret->margin = INFINITY;
	return 1;
}

static int add_untraced(struct measures *measures, const struct comparison *comparison,
			const char *key, struct metric metric)
{
	struct measure measure = { metric };
	int found = estimate_figure(comparison, run_figure, key, &measure.estimate);

	if (found > 0)
		measures->untraced[measures->nr_untraced++] = measure;
	return min(found, 0);
}

int measures_build(struct measures *measures, struct comparison *comparison)
{
	static const char *const times[][2] = {
		{ FACT_UNTRACED_WALL_NS, MEASURE_WALL },
		{ FACT_UNTRACED_SYSTEM_NS, "system" },
		{ FACT_UNTRACED_USER_NS, "user" },
	};
	const struct trace_info *info = &comparison->series[SIDE_BASE].runs[0].info;
	int err = 0;

	*measures = (struct measures){
		.stacks = { comparison->config.metric, comparison->total },
		.irqs.metric = { "interrupts", UNIT_NS },
		.sleep.metric = { "off the CPU", UNIT_NS },
		/* Each comes from a fact that every run has. */
		.untraced = arena_alloc(&comparison->arena,
					(info->nr_facts + 1) * sizeof(struct measure)),
	};
	measures->stacks.metric.name = MEASURE_TRACE;
	if (comparison->config.sampled) {
		measures->stacks.metric.name = MEASURE_SAMPLES;
		measures->irqs.metric.unit = comparison->config.metric.unit;
		measures->sleep.metric = (struct metric){ "idle", comparison->config.metric.unit };
	}
	if (!measures->untraced ||
	    estimate_figure(comparison, irq_time, NULL, &measures->irqs.estimate) < 0 ||
	    estimate_figure(comparison, sleep_time, NULL, &measures->sleep.estimate) < 0)
		return -ENOMEM;

	for (size_t i = 0; i < ARRAY_SIZE(times) && !err; i++)
		err = add_untraced(measures, comparison, times[i][0],
				   (struct metric){ times[i][1], UNIT_NS });
	for (size_t i = 0; i < info->nr_facts && !err; i++) {
		const char *key = info->facts[i].key;
		enum metric_unit unit = strstr(key, "-clock") ? UNIT_NS : UNIT_EVENTS;

		if (starts_with(key, FACT_UNTRACED_COUNTER))
			err = add_untraced(measures, comparison, key,
					   (struct metric){ key + strlen(FACT_UNTRACED_COUNTER),
							    unit });
	}
	return err;
}

static const struct measure *find_untraced(const struct measures *measures, const char *name)
{
	for (size_t i = 0; i < measures->nr_untraced; i++) {
		if (!strcmp(measures->untraced[i].metric.name, name))
			return &measures->untraced[i];
	}
	return NULL;
}

const struct measure *measures_choose(const struct measures *measures,
				      const struct comparison *comparison, const char *name)
{
	/*
	 * Time on the CPU first, as in the traces: one wait can double a short run's wall time. System
	 * time is usually sampled by the tick, which is too coarse.
	 */
	static const char *const best_first[] = { "cycles:k", "task-clock", MEASURE_WALL };

	if (name)
		return strcmp(name, measures->stacks.metric.name) ? find_untraced(measures, name) :
								    &measures->stacks;
	if (comparison->config.sampled)
		return &measures->stacks;
	/* One untraced run a side shows nothing of the noise. */
	if (comparison->config.metric.unit != UNIT_NS ||
	    experiment_size(&comparison->experiment) <= 2)
		return &measures->stacks;

	for (size_t i = 0; i < ARRAY_SIZE(best_first); i++) {
		const struct measure *measure = find_untraced(measures, best_first[i]);

		/* A hypervisor may offer a counter and never count. */
		if (measure && measure->estimate.value[SIDE_BASE] &&
		    measure->estimate.value[SIDE_NEW])
			return measure;
	}
	return &measures->stacks;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/measures.h"

#include <errno.h>
#include <math.h>

#include "trace/facts.h"
#include "util/text/prefix.h"
#include "util/text/units.h"

/* Returns a run's figure, or NAN if it has none. */
typedef double figure_fn(const struct run *run, const char *key);

static double irq_time(const struct run *run, const char *key)
{
	/* Little but the error of the subtraction may be left. */
	return fmax((double)run->stats.irq_ns, 0);
}

static double sleep_time(const struct run *run, const char *key)
{
	return fmax((double)run->stats.sleep_ns, 0);
}

static double fact_value(const struct run *run, const char *key)
{
	const char *text = trace_info_fact(&run->info, key);
	uint64_t value;

	return text && !parse_uint(text, &value) ? (double)value : NAN;
}

/* Returns 1, or 0 if a run lacks the figure. */
static int estimate_figure(const struct comparison *comparison, figure_fn *figure, const char *key,
			   struct estimate *ret)
{
	const struct experiment *experiment = &comparison->experiment;
	struct observation *series __cleanup(memory_release) = calloc(experiment_size(experiment),
								      sizeof(*series));
	struct sum sum __cleanup(sum_clear) = {};
	size_t column = 0;

	if (!series || sum_init(&sum, experiment))
		return -ENOMEM;
	for_each_side(side) {
		for (size_t i = 0; i < experiment->nr_runs[side]; i++, column++) {
			series[column].self = figure(&comparison->sides[side].runs[i], key) /
					      comparison->divisors[column];
			if (isnan(series[column].self))
				return 0;
		}
	}
	sum_add(&sum, experiment, series);
	*ret = sum_estimate(&sum, experiment);
	/* One figure a side shows nothing of the noise. */
	if (experiment_size(experiment) == 2)
		ret->margin = INFINITY;
	return 1;
}

static int add_untraced(struct measures *measures, const struct comparison *comparison,
			const char *key, const char *name, enum unit unit)
{
	struct measure measure = { name, unit };
	int found = estimate_figure(comparison, fact_value, key, &measure.estimate);

	if (found <= 0)
		return found;
	if (array_reserve(&measures->untraced, &measures->capacity, measures->nr_untraced + 1))
		return -ENOMEM;
	measures->untraced[measures->nr_untraced++] = measure;
	return 0;
}

static int add_counters(struct measures *measures, const struct comparison *comparison)
{
	const struct trace_info *info = &comparison->sides[SIDE_BASE].runs[0].info;
	size_t prefix = strlen(FACT_UNTRACED_COUNTER);
	int err = 0;

	for (size_t i = 0; i < info->nr_facts && !err; i++) {
		const char *key = info->facts[i].key;

		if (starts_with(key, FACT_UNTRACED_COUNTER))
			err = add_untraced(measures, comparison, key, key + prefix,
					   strstr(key, "-clock") ? UNIT_NS : UNIT_EVENTS);
	}
	return err;
}

int measures_build(struct measures *measures, const struct comparison *comparison)
{
	measures->trace = (struct measure){ MEASURE_TRACE, comparison->config.unit,
					    comparison->total };
	measures->irqs = (struct measure){ "interrupts", UNIT_NS };
	measures->sleep = (struct measure){ "off the CPU", UNIT_NS };
	if (estimate_figure(comparison, irq_time, NULL, &measures->irqs.estimate) < 0 ||
	    estimate_figure(comparison, sleep_time, NULL, &measures->sleep.estimate) < 0)
		return -ENOMEM;

	return add_untraced(measures, comparison, FACT_UNTRACED_WALL_NS, MEASURE_WALL, UNIT_NS) ?:
		       add_untraced(measures, comparison, FACT_UNTRACED_SYSTEM_NS, "system", UNIT_NS) ?:
		       add_untraced(measures, comparison, FACT_UNTRACED_USER_NS, "user", UNIT_NS) ?:
		       add_counters(measures, comparison);
}

void measures_clear(struct measures *measures)
{
	free(measures->untraced);
	*measures = (struct measures){};
}

static const struct measure *find_untraced(const struct measures *measures, const char *name)
{
	for (size_t i = 0; i < measures->nr_untraced; i++) {
		if (!strcmp(measures->untraced[i].name, name))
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
		return strcmp(name, MEASURE_TRACE) ? find_untraced(measures, name) :
						     &measures->trace;
	/* One untraced run a side shows nothing of the noise. */
	if (comparison->config.unit != UNIT_NS || experiment_size(&comparison->experiment) <= 2)
		return &measures->trace;

	for (size_t i = 0; i < ARRAY_SIZE(best_first); i++) {
		const struct measure *measure = find_untraced(measures, best_first[i]);

		/* A hypervisor may offer a counter and never count. */
		if (measure && measure->estimate.value[SIDE_BASE] &&
		    measure->estimate.value[SIDE_NEW])
			return measure;
	}
	return &measures->trace;
}

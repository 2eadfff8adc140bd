/* SPDX-License-Identifier: GPL-2.0-only */
/* Figures of whole runs that are not sums over the stacks. */
#ifndef INLAY_ANALYSIS_DIFF_MEASURES_H
#define INLAY_ANALYSIS_DIFF_MEASURES_H

#include "analysis/diff/comparison.h"

/* The names of the measure that is the sum of the functions. */
#define MEASURE_TRACE "trace"
#define MEASURE_SAMPLES "samples"
#define MEASURE_WALL "wall"

struct measure {
	struct metric metric;
	struct estimate estimate;
};

struct measures {
	struct measure stacks, irqs, sleep;
	/* Of the untraced runs: "wall", "system", "user" and the counters, if every run has them. */
	struct measure *untraced;
	size_t nr_untraced;
};

/* The memory belongs to @comparison. */
int measures_build(struct measures *measures, struct comparison *comparison);
/* The measure called @name, or NULL. Without a @name, the best there is to judge the total by. */
const struct measure *measures_choose(const struct measures *measures,
				      const struct comparison *comparison, const char *name);

#endif

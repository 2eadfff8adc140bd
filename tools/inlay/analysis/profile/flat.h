/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flat profile: frames grouped into rows. Sums come from the tree of stacks, so they are those
 * of every other view; only the durations of single calls are gathered here.
 */
#ifndef INLAY_ANALYSIS_PROFILE_FLAT_H
#define INLAY_ANALYSIS_PROFILE_FLAT_H

#include "util/distribution.h"
#include "analysis/profile/tree.h"

/* In the order of the words of --by. */
enum flat_grouping {
	BY_FUNCTION,
	BY_FILE,
	BY_SITE,
	BY_TASK,
	BY_LINE, /* no flat profile: see lines.h */
};

enum flat_order {
	SORT_TOTAL,
	SORT_SELF,
	SORT_MEAN,
	SORT_P50,
	SORT_P99,
	SORT_MAX,
	SORT_CALLS,
	SORT_NAME,
};

struct flat_config {
	enum flat_grouping by;
	enum flat_order order;
	/* A pattern: take only its frames, with a row for each caller. Not by file or by task. */
	const char *callers_of;
	struct tree_config stacks; /* only its weight counts */
};

/* A function in one of its forms. */
struct flat_function {
	const struct function *function; /* NULL if there is none */
	enum frame_kind kind;
	bool has_namesake; /* another function of the profile has the same name and form */
};

struct flat_row {
	/* Of the file or the task, else of the caller with callers_of, else of the function. */
	const char *name;
	struct flat_function subject; /* whose frames the row holds; none by file or by task */
	struct flat_function caller; /* by site, or with callers_of */
	const struct function *host; /* what an inlined caller lies in */
	struct position site;
	const char *comm; /* by task */
	int32_t pid;

	bool measured; /* it has traced calls; else its times are lower bounds */
	bool inferred; /* some of its frames are */
	uint64_t calls; /* traced calls, or the frames of an inlined function */
	uint64_t nr_unfinished; /* calls without an exit, in a trace that has durations */
	/* By metric. A frame inside another of the row adds nothing to the total. */
	struct metric_value values[MAX_METRICS];
	struct distribution durations; /* of those calls that have one */
	uint64_t p50_ns, p99_ns;

	/* With the calls of a trace and the time of samples: see flat_join(). */
	bool has_cost;
	uint64_t cost_ns, cost_error_ns; /* of one call; the error is for 95% confidence */
};

struct flat_profile {
	struct flat_config config;
	struct tree
		*tree; /* for the caller to fill and finish, or to replace with one of samples */

	/* Complete after flat_finish(). */
	struct flat_row **rows;
	size_t nr_rows;
	int time; /* the place of that metric, or -1 for a trace without durations */

	bool has_calls; /* samples alone have none */
	bool joined;

	size_t capacity;
	struct map groups;
	struct arena arena;
};

/* @profile must be zeroed. */
int flat_init(struct flat_profile *profile, const struct flat_config *config);
void flat_clear(struct flat_profile *profile);
/* Puts the finished tree of @samples, which it takes, in the place of the profile's unfilled one. */
void flat_use_samples(struct flat_profile *profile, struct tree *samples);
/*
 * The same, but the profile's own tree is finished, and the rows keep its calls. If those are
 * @complete, the rows of traced functions get the cost of a call. Only by function. 0 or -ENOMEM.
 */
int flat_join(struct flat_profile *profile, struct tree *samples, bool complete);
/* Sums and sorts the rows. Call it once, after tree_finish(). */
int flat_finish(struct flat_profile *profile);
/* The figure of @row that --sort would go by. For self and total, it is that of @metric. */
uint64_t flat_figure(const struct flat_row *row, enum flat_order figure, unsigned int metric);
bool flat_has_figure(const struct flat_row *row, enum flat_order figure);

static inline bool flat_is_sampled(const struct flat_profile *profile)
{
	return profile->tree->metrics.items[0].sampled;
}

#endif

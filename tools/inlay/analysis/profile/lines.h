/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples by source line, summed over all copies of a function: inlined, cloned or in modules. */
#ifndef INLAY_ANALYSIS_PROFILE_LINES_H
#define INLAY_ANALYSIS_PROFILE_LINES_H

#include "analysis/profile/tree.h"
#include "util/containers/ordered_map.h"

/* A function as the source has it. */
struct line_function {
	const struct function *function; /* under its source name, and without a module */
	struct metric_value values[MAX_METRICS];
	bool is_outlined; /* some of its samples are in a copy that is not inlined */
	struct ordered_map copies; /* the struct function of each */
	struct ordered_map hosts; /* the names of the functions that it was found inlined into */
};

/* Self is for samples on the line itself. Total adds what it calls, inlined or not. */
struct line_row {
	const struct line_function *owner;
	struct position position; /* the file is NULL for the samples that have no line */
	struct metric_value values[MAX_METRICS];
};

enum line_order {
	LINES_BY_SELF,
	LINES_BY_TOTAL,
	LINES_BY_POSITION,
};

/* A zeroed profile is empty. */
struct line_profile {
	struct metric_set metrics;
	int64_t sums[MAX_METRICS]; /* of all samples */
	struct line_row **rows;
	struct line_function **functions; /* the largest total first */
	size_t nr_rows, nr_functions;

	/* Private. */
	size_t rows_capacity, functions_capacity;
	struct map rows_by_key, functions_by_key;
	struct arena arena;
};

/* @tree is a finished one of samples, with tree_config.lines. Returns 0 or -ENOMEM. */
int line_profile_init(struct line_profile *profile, const struct tree *tree);
void line_profile_clear(struct line_profile *profile);
/* Self and total are those of the weight. */
void line_profile_sort(struct line_profile *profile, enum line_order order);
/* The row of a line of any copy of @function, or NULL if it has no samples. */
const struct line_row *line_profile_get(const struct line_profile *profile,
					const struct function *function, const char *file,
					unsigned int line);
/* Whether @pattern (trace/pattern.h) takes @function by its source name, or one of its copies. */
bool line_function_matches(const struct line_function *function, const char *pattern);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stacks behind one line of the browser. They are grouped one level at a time, as lines are
 * unfolded, so that another lens costs only as much as is on show.
 */
#ifndef INLAY_ANALYSIS_BROWSE_STACK_GROUP_H
#define INLAY_ANALYSIS_BROWSE_STACK_GROUP_H

#include "analysis/browse/stack_index.h"

struct stack_group {
	const struct function_form *form;
	struct stack_group *next;
	uint32_t *nodes; /* whose figures it has */
	uint32_t *
		callees; /* in a group of callers: for each node, the frame that this form called */
	uint32_t nr_nodes;
	uint8_t flags; /* FRAME_INFERRED and FRAME_PARTIAL, if any of its frames has them */
	bool has_more; /* callees, or in a profile callers */
	uint64_t nr_frames;
	struct metric_value values[]; /* by metric */
};

/* Each of these makes a list in @arena, which may be empty. They return 0 or -ENOMEM. */

/* What @parent calls, in the order of the tree's siblings. NULL stands for the top. */
int stack_groups_of_callees(const struct stack_index *index, const struct stack_group *parent,
			    struct arena *arena, struct stack_group **ret);
/* The flat profile. A frame inside another of its form adds nothing to the total. */
int stack_groups_of_functions(const struct stack_index *index, struct arena *arena,
			      struct stack_group **ret);
/*
 * Who calls @callee, which is of the flat profile or of callers. The figures are the function's when
 * it is reached through those callers. A call inside another of its own is part of that one.
 */
int stack_groups_of_callers(const struct stack_index *index, const struct stack_group *callee,
			    struct arena *arena, struct stack_group **ret);

struct group_site {
	const struct function *caller; /* NULL at the top of a stack */
	struct position position; /* the file may be NULL */
	bool has_others;
};

/* Where the heaviest stack of a group of callees or of callers makes its call. */
struct group_site stack_group_site(const struct stack_index *index, const struct stack_group *group,
				   unsigned int metric);

#endif

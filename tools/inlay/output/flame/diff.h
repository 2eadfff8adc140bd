/* SPDX-License-Identifier: GPL-2.0-only */
/* The differential flame graph. */
#ifndef INLAY_OUTPUT_FLAME_DIFF_H
#define INLAY_OUTPUT_FLAME_DIFF_H

#include "graph/frame.h"
#include "util/containers/array.h"
#include "util/io/writer.h"

enum flame_mark {
	MARK_NONE,
	MARK_NEW,
	MARK_REMOVED,
	MARK_NOW_INLINED,
	MARK_NO_LONGER_INLINED,
};

/* A stack's own figures on one side, for one run. The totals are summed from them. */
struct flame_side {
	double self; /* nanoseconds, or samples; may be negative */
	double calls;
};

struct flame_diff_node {
	const struct function *function; /* shown by its source_name */
	uint32_t depth; /* 0 for the first frame of a stack */
	uint8_t kind; /* enum frame_kind: in NEW, or in BASE if NEW lacks the stack */
	uint8_t mark; /* enum flame_mark */
	bool within_noise; /* the change of its self time is given, but not coloured */
	bool total_changed; /* the change of its total is no noise */
	struct flame_side base, new;
};

struct flame_diff {
	/* Depth first: a node's descendants follow it. Siblings are drawn in this order. */
	const struct flame_diff_node *nodes;
	size_t nr_nodes;
	bool samples; /* folded text: counts instead of times, and no calls */
	const char *title; /* NULL for the default */
	const char *subtitle; /* such as the two sides and the verdict; may be NULL */
	struct strlist warnings; /* a line each */

	/* The frame that spans the picture is judged by these alone. */
	const char *verdict;
	int direction; /* 1 if NEW is worse, -1 if it is better, else 0 */

	bool by_total; /* how it is coloured at first; else by self */
	bool by_calls; /* the self figures are calls, and there are no times */
};

/* Returns 0 or -ENOMEM; errors of writing stay in @out. */
int flame_diff_write(struct writer *out, const struct flame_diff *diff);

#endif

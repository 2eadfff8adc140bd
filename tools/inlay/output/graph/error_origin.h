/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the errors that calls return, to find where that of a top-level call came from. */
#ifndef INLAY_OUTPUT_GRAPH_ERROR_ORIGIN_H
#define INLAY_OUTPUT_GRAPH_ERROR_ORIGIN_H

#include "output/graph/printer.h"

struct error_origin {
	int error; /* 0 if there is none */
	uint64_t serial; /* of the line that ends the deepest call that returned it */
	/* The last traced call that this call made; NULL if it made none. */
	const struct function *last_callee;
	const struct position *last_called_at;
};

/* One task's open calls. Zeroed, there are none. */
struct error_tracker {
	struct tracked_call *calls;
	size_t depth, capacity;
};

int error_tracker_enter(struct error_tracker *tracker);
/* Ends the innermost call, which returned @error or 0. Gives the origin of that error. */
struct error_origin error_tracker_leave(struct error_tracker *tracker, const struct frame *frame,
					int error, uint64_t serial);
void error_tracker_clear(struct error_tracker *tracker);

/* The comment that marks the origin's line. */
void error_origin_print(struct writer *out, const struct graph_style *style,
			const struct error_origin *origin);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows the errors that calls return, to find where that of a top-level call came from. It hears
 * of every call, shown or not, so no filter moves an origin.
 */
#ifndef INLAY_ANALYSIS_ERRORS_ORIGIN_H
#define INLAY_ANALYSIS_ERRORS_ORIGIN_H

#include "graph/frame.h"
#include "symbols/symbols.h"

/* In place of an errno that is asked for. */
#define ANY_ERROR (-1)

struct error_origin {
	int error; /* 0 if there is none */
	const struct function *function; /* of the deepest call that returned it */
	/* The last traced call that this call made; NULL if it made none. */
	const struct function *last_callee;
	const struct position *last_called_at;

	bool hidden; /* the filters leave that call out */
	/* The record that starts the last line of that call, or of its nearest caller that is shown. */
	uint64_t serial;
};

/* What to look for, in all tasks. */
struct error_search {
	int error; /* an errno, or ANY_ERROR */
	struct symbols *symbols; /* for the types of return values; may be NULL */
	uint64_t nr_hidden; /* top-level calls that failed so, and that the filters leave out */
};

/* One task's open calls. Zeroed, there are none. */
struct error_tracker {
	struct tracked_call *calls;
	size_t depth, capacity;
	/*
	 * Of the last outermost shown call that failed as asked; an inlined function that -G names
	 * may hold several. The user resets it.
	 */
	struct error_origin found;
};

/* The errno that @call returned, 0, or a negative errno of inlay's own. @symbols may be NULL. */
int traced_call_errno(struct symbols *symbols, const struct traced_call *call);

/* For a sink's enter() and leave(). */
int error_tracker_enter(struct error_tracker *tracker, const struct traced_call *call);
int error_tracker_leave(struct error_tracker *tracker, struct error_search *search,
			const struct traced_call *call);
void error_tracker_clear(struct error_tracker *tracker);

#endif

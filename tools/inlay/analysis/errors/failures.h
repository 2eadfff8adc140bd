/* SPDX-License-Identifier: GPL-2.0-only */
/* Picks the top-level calls that failed, each with the origin of its error. */
#ifndef INLAY_ANALYSIS_ERRORS_FAILURES_H
#define INLAY_ANALYSIS_ERRORS_FAILURES_H

#include "analysis/call_collector.h"
#include "analysis/errors/origin.h"

/* Set the first three fields, and zero the rest. */
struct failures {
	struct error_search search;
	int (*found)(struct failures *failures, const struct call_tree *tree,
		     const struct error_origin *origin);
	uint64_t limit; /* of the count; 0 for none */

	uint64_t count;
	struct call_collector collector;
	struct map trackers; /* by task */
};

struct sink *failures_sink(struct failures *failures);
void failures_clear(struct failures *failures);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts equal failures, and the tasks that had them. */
#ifndef INLAY_ANALYSIS_ERRORS_TALLY_H
#define INLAY_ANALYSIS_ERRORS_TALLY_H

#include "analysis/errors/explanation.h"

struct tallied_failure {
	const struct explanation *explanation;
	uint64_t count, nr_tasks;
	const char *comm; /* of the first task */
	int pid;
	struct tallied_failure *next;
};

/* A zeroed one is empty. */
struct failure_tally {
	struct tallied_failure *first, *last; /* in the order in which each first happened */

	/* Private. */
	struct map seen; /* by explanation, and by pid or else 0 */
	struct arena arena;
};

int failure_tally_add(struct failure_tally *tally, const struct task *task,
		      const struct explanation *explanation);
void failure_tally_clear(struct failure_tally *tally);

#endif

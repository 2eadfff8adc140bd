/* SPDX-License-Identifier: GPL-2.0-only */
/* Pairs the benchmarks of BASE and NEW, and judges each. */
#ifndef INLAY_SESSION_DIFF_SUITE_H
#define INLAY_SESSION_DIFF_SUITE_H

#include "session/diff/load.h"

/* Operands that are no suites give one result, without a name. A zeroed suite is empty. */
struct suite {
	struct result *results;
	size_t count;
};

/* What is wrong with one benchmark is in its result; other errors are reported and returned. */
int suite_judge(struct suite *suite, const char *const paths[NR_SIDES],
		const struct load_config *load, const struct result_config *judge);
void suite_clear(struct suite *suite);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether two sides are compared by their samples, or by their traces. */
#ifndef INLAY_SESSION_DIFF_INSTRUMENT_H
#define INLAY_SESSION_DIFF_INSTRUMENT_H

#include "analysis/diff/result.h"
#include "analysis/profile/tree.h"
#include "session/options.h"

/* What the user asked for. */
struct instrument_wishes {
	const struct session_options *options;
	enum tree_weight weight;
	const char *metric; /* may be NULL */
};

/*
 * Sets *@sampled for the surveyed runs of @result, or refuses it if they have no instrument in
 * common. Returns 0 in either case, or -ENOMEM.
 */
int instrument_choose(struct result *result, const struct instrument_wishes *wishes, bool *sampled);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether two sides are compared by their samples, or by their traces. */
#ifndef INLAY_SESSION_DIFF_INSTRUMENT_H
#define INLAY_SESSION_DIFF_INSTRUMENT_H

#include "session/diff/load.h"

/*
 * Sets *@sampled for the surveyed runs of @result, or refuses it if they have no instrument in
 * common. Returns 0 in either case, or -ENOMEM.
 */
int instrument_choose(struct result *result, const struct load_config *config, bool *sampled);

#endif

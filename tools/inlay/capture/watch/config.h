/* SPDX-License-Identifier: GPL-2.0-only */
/* Which calls a watch takes for slow. */
#ifndef INLAY_CAPTURE_WATCH_CONFIG_H
#define INLAY_CAPTURE_WATCH_CONFIG_H

#include "trace/selection.h"

/* Only one of the two is not 0. */
struct slow_limit {
	uint64_t ns;
	double percentile; /* above 0, and below 100 */
};

struct watch_config {
	struct slow_limit above;
	uint64_t count; /* of spikes, after which to stop; 0 for no limit */
	/* The kernel cannot filter for --comm, and with -C it would miss the return of a call. */
	const struct strlist *comms;
	const struct idset *cpus;
	bool keep_records; /* the stream gets the kernel's records around each spike too */
};

#endif

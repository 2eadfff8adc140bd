/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides which spikes of a storm are explained. Durations within a factor of four share a ration,
 * so that many short spikes cannot crowd out a long one. A ration comes back ever more slowly for as
 * long as the storm lasts, so that its output all but stops growing.
 */
#ifndef INLAY_CAPTURE_WATCH_RATION_H
#define INLAY_CAPTURE_WATCH_RATION_H

#include <stdbool.h>
#include <stdint.h>

/* So many in a row are explained, however fast they come. */
#define RATION_BURST 20

/* A zeroed ration is untouched. */
struct ration {
	struct ration_class {
		unsigned int nr_used;
		unsigned int nr_doublings; /* of the time that it takes to get one back */
		uint64_t refilled_ns, last_ns;
	} classes[32];
};

/* Whether a spike of @duration_ns that ends at @now_ns is to be explained. */
bool ration_take(struct ration *ration, uint64_t duration_ns, uint64_t now_ns);

#endif

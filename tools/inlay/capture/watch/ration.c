// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/ration.h"

#include "util/clock.h"
#include "util/compiler.h"

#define REFILL_NS (500 * NSEC_PER_MSEC)
/* To a little over an hour. */
#define MAX_DOUBLINGS 13U
/* A storm is over after so long without a spike. */
#define CALM_NS (10 * NSEC_PER_SEC)

bool ration_take(struct ration *ration, uint64_t duration_ns, uint64_t now_ns)
{
	struct ration_class *class = &ration->classes[(63 - __builtin_clzll(duration_ns | 1)) / 2];
	bool was_empty = class->nr_used == RATION_BURST;
	uint64_t nr_refills;

	if (now_ns - class->last_ns >= CALM_NS)
		*class = (struct ration_class){ .refilled_ns = now_ns };
	class->last_ns = now_ns;

	nr_refills = (now_ns - class->refilled_ns) / (REFILL_NS << class->nr_doublings);
	if (nr_refills) {
		class->nr_used -= min(nr_refills, (uint64_t) class->nr_used);
		class->refilled_ns = now_ns;
		if (was_empty)
			class->nr_doublings = min(class->nr_doublings + 1, MAX_DOUBLINGS);
	}
	if (class->nr_used == RATION_BURST)
		return false;
	class->nr_used++;
	return true;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* Instructions per cycle, where both were sampled. */
#ifndef INLAY_ANALYSIS_PROFILE_IPC_H
#define INLAY_ANALYSIS_PROFILE_IPC_H

#include <math.h>

#include "trace/metric.h"

/* With fewer samples than these, a ratio of two counters is mostly chance. */
#define MIN_IPC_SAMPLES 30

static inline bool metrics_have_ipc(const struct metric_set *metrics)
{
	return metric_named(metrics, "cycles") >= 0 && metric_named(metrics, "instructions") >= 0;
}

/* Of the self or the total @values. NAN without a cycle. */
static inline double ipc_of(const struct metric_set *metrics, const struct metric_value *values,
			    bool total)
{
	struct metric_value cycles = values[metric_named(metrics, "cycles")];
	struct metric_value instructions = values[metric_named(metrics, "instructions")];
	int64_t divisor = total ? cycles.total : cycles.self;

	return divisor ? (double)(total ? instructions.total : instructions.self) / divisor : NAN;
}

#endif

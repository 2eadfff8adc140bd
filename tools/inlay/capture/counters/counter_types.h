/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters that perf has names for, and how the kernel numbers them. */
#ifndef INLAY_CAPTURE_COUNTERS_COUNTER_TYPES_H
#define INLAY_CAPTURE_COUNTERS_COUNTER_TYPES_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* Where the config of a hardware counter names its PMU. Headers have this since Linux 5.13. */
#define PMU_TYPE_SHIFT 32

struct counter_type {
	const char *name;
	uint32_t type; /* as in struct perf_event_attr, like the config */
	uint64_t config;
	const char *alias; /* or NULL */
};

/* Ends with an entry that has no name. */
extern const struct counter_type counter_types[];

/* By its name or alias. NULL if there is none. */
const struct counter_type *counter_type_find(const char *name);

static inline bool counter_is_hardware(const struct counter_type *counter)
{
	return counter->type != PERF_TYPE_SOFTWARE;
}

static inline bool counter_is_clock(const struct counter_type *counter)
{
	return counter->type == PERF_TYPE_SOFTWARE && (counter->config == PERF_COUNT_SW_CPU_CLOCK ||
						       counter->config == PERF_COUNT_SW_TASK_CLOCK);
}

static inline bool counter_is_cycles(const struct counter_type *counter)
{
	return counter->type == PERF_TYPE_HARDWARE && counter->config == PERF_COUNT_HW_CPU_CYCLES;
}

#endif

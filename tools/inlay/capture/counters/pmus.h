/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMUs of the CPU's cores. Intel's hybrid CPUs and Arm's big.LITTLE have one for each kind. */
#ifndef INLAY_CAPTURE_COUNTERS_PMUS_H
#define INLAY_CAPTURE_COUNTERS_PMUS_H

#include "util/containers/idset.h"

struct pmu {
	uint32_t type; /* its number for perf_event_open() */
	struct idset cpus; /* those of its CPUs that are online; may be empty */
};

/* A PMU that serves every CPU by design, as x86's "cpu" does, is not listed. */
struct pmus {
	struct pmu *items;
	size_t count, capacity;
	bool partial; /* some online CPU may have no PMU */
};

/*
 * Fills a zeroed @pmus from the sysfs at @root; clear it after a failure too. Returns 0 or a
 * negative errno, which it does not report.
 */
int pmus_read(struct pmus *pmus, const char *root);
void pmus_clear(struct pmus *pmus);

#endif

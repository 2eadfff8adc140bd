/* SPDX-License-Identifier: GPL-2.0-only */
/* How long a cycle takes, which turns sampled cycles into time. */
#ifndef INLAY_CAPTURE_COUNTERS_CLOCK_RATE_H
#define INLAY_CAPTURE_COUNTERS_CLOCK_RATE_H

#include "capture/counters/cpu_event.h"

/* Keeps this CPU busy for a moment, and returns its nanoseconds per cycle; 0 if none is counted. */
double clock_rate_probe(const struct pmus *pmus);

/* How long @cpus have not been idle, plus a constant. @stat is the text of /proc/stat. */
int64_t clock_rate_busy_ns(const char *stat, const struct idset *cpus, uint64_t now_ns);

/*
 * A CPU may run at another rate during a run than in the probe. Returns the value nearest to
 * @probed that fits @nr_cycles in @busy_ns, given how coarsely /proc/stat counts on @nr_cpus.
 */
double clock_rate_correct(double probed, uint64_t nr_cycles, int64_t busy_ns, unsigned int nr_cpus);

#endif

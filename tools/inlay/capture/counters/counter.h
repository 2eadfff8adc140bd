/* SPDX-License-Identifier: GPL-2.0-only */
/* One count of a command, over all kinds of core. Nothing here reports its errors. */
#ifndef INLAY_CAPTURE_COUNTERS_COUNTER_H
#define INLAY_CAPTURE_COUNTERS_COUNTER_H

#include <sys/types.h>

#include "capture/counters/pmus.h"

struct counter;

/*
 * Counts from the next exec of @pid on, in all its descendants too. @name is perf's, with ":k" for
 * the kernel alone. Returns 0, -EINVAL for an unknown name, or the kernel's refusal: an event that
 * one kind of core lacks is refused as a whole.
 */
int counter_open(const char *name, const struct pmus *pmus, pid_t pid, struct counter **ret);
/* Accepts NULL. */
void counter_free(struct counter *counter);

/*
 * The count, scaled up for any time in which other events had the PMU. Returns 0, -ENODATA if it
 * cannot be known, or another negative errno.
 */
int counter_read(const struct counter *counter, uint64_t *ret);

#endif

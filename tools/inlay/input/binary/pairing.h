/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives a graph entry the return address that the function tracer recorded just before it, in the
 * same pass through the patch site.
 */
#ifndef INLAY_INPUT_BINARY_PAIRING_H
#define INLAY_INPUT_BINARY_PAIRING_H

#include <stdint.h>

/* One record of either tracer. */
struct site_record {
	uint64_t func, time;
	uint64_t stretch; /* changes with the CPU, and at each loss on it */
	uint64_t retaddr;
};

/* The records of one task that no entry has used. */
struct pending_sites;

/* @flags are the record's common_flags. *@pending starts as NULL; the caller frees it. */
int pairing_offer(struct pending_sites **pending, uint8_t flags, const struct site_record *record);
/* The return address for @entry, or 0 if it is not sure. */
uint64_t pairing_take(struct pending_sites *pending, uint8_t flags,
		      const struct site_record *entry);

#endif

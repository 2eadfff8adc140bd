/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of small numbers, such as CPUs or task IDs. A zeroed set is empty. */
#ifndef INLAY_UTIL_CONTAINERS_IDSET_H
#define INLAY_UTIL_CONTAINERS_IDSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct idset {
	uint8_t *bits;
	size_t size; /* in bytes; stays 0 until something is added */
};

static inline bool idset_has(const struct idset *set, size_t id)
{
	return id / 8 < set->size && (set->bits[id / 8] >> id % 8 & 1);
}

int idset_add(struct idset *set, size_t id);
void idset_remove(struct idset *set, size_t id);
/* The least member that is not below @from, or -1. */
long idset_next(const struct idset *set, size_t from);
/* Adds a list such as "0,2-3", whose members must be below @limit. 0, -EINVAL or -ENOMEM. */
int idset_parse(struct idset *set, const char *list, size_t limit);
void idset_clear(struct idset *set);

#endif

// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/idset.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "util/containers/array.h"

int idset_add(struct idset *set, size_t id)
{
	if (array_reserve(&set->bits, &set->size, id / 8 + 1))
		return -ENOMEM;
	set->bits[id / 8] |= 1 << id % 8;
	return 0;
}

void idset_remove(struct idset *set, size_t id)
{
	if (id / 8 < set->size)
		set->bits[id / 8] &= ~(1 << id % 8);
}

long idset_next(const struct idset *set, size_t from)
{
	for (size_t id = from; id / 8 < set->size; id++) {
		if (idset_has(set, id))
			return id;
	}
	return -1;
}

static bool read_member(const char **at, size_t limit, size_t *ret)
{
	char *rest;

	if (!isdigit((unsigned char)**at))
		return false;
	*ret = strtoul(*at, &rest, 10);
	*at = rest;
	return *ret < limit;
}

int idset_parse(struct idset *set, const char *list, size_t limit)
{
	for (const char *at = list;; at++) {
		size_t first, last;

		if (!read_member(&at, limit, &first))
			return -EINVAL;
		last = first;
		if (*at == '-') {
			at++;
			if (!read_member(&at, limit, &last) || last < first)
				return -EINVAL;
		}
		for (size_t id = first; id <= last; id++) {
			if (idset_add(set, id))
				return -ENOMEM;
		}
		if (*at != ',')
			return *at ? -EINVAL : 0;
	}
}

void idset_clear(struct idset *set)
{
	free(set->bits);
	*set = (struct idset){};
}

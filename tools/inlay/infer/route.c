// SPDX-License-Identifier: GPL-2.0-only
/* Reduces several candidate places to the frames that they all share. */
#include "infer/route.h"

#include <errno.h>
#include <string.h>

#include "util/containers/intern.h"

/* Stands for either of two copies of a function. It is the same instance as neither. */
struct either {
	struct inlined inlined;
	const struct inlined *one, *other;
};

static unsigned int depth_of(const struct inlined *inlined)
{
	unsigned int depth = 0;

	for (; inlined; inlined = inlined->outer)
		depth++;
	return depth;
}

/* The frame with @depth - 1 others around it. */
static const struct inlined *at_depth(const struct inlined *inlined, unsigned int depth)
{
	for (unsigned int above = depth_of(inlined); above > depth; above--)
		inlined = inlined->outer;
	return inlined;
}

/* Writes field by field, because interning compares the padding too. */
static void share_position(const struct position *a, const struct position *b, struct position *ret)
{
	bool same = a->file == b->file && a->line == b->line;

	ret->file = same ? a->file : NULL;
	ret->line = same ? a->line : 0;
}

static const struct inlined *either_of(const struct inlined *outer, const struct inlined *one,
				       const struct inlined *other)
{
	struct either either;

	if (one == other)
		return one;
	memset(&either, 0, sizeof(either));
	either.inlined.outer = outer;
	either.inlined.function = one->function;
	share_position(&one->called_at, &other->called_at, &either.inlined.called_at);
	either.one = one;
	either.other = other;
	return (const void *)intern_bytes(&either, sizeof(either));
}

/* Cuts @shared down to what @other has too. Returns 1 if the two have different frames. */
static int share_place(struct place *shared, const struct place *other)
{
	unsigned int depth_a = depth_of(shared->inlined), depth_b = depth_of(other->inlined);
	const struct inlined *common = NULL;
	unsigned int depth;

	for (depth = 0; depth < min(depth_a, depth_b); depth++) {
		const struct inlined *a = at_depth(shared->inlined, depth + 1);
		const struct inlined *b = at_depth(other->inlined, depth + 1);

		if (a->function != b->function)
			break;
		common = either_of(common, a, b);
		if (!common)
			return -ENOMEM;
	}
	shared->inlined = common;
	if (depth == depth_a && depth == depth_b) {
		share_position(&shared->position, &other->position, &shared->position);
		return 0;
	}
	memset(&shared->position, 0, sizeof(shared->position));
	return 1;
}

const struct route *route_get(const struct place *const *candidates, size_t count)
{
	union {
		struct route route;
		char bytes[sizeof(struct route) + ROUTE_MAX_PLACES * sizeof(struct place)];
	} room;
	struct route *route = memset(&room, 0, sizeof(room));

	route->site = count == 1 ? candidates[0] : NULL;
	for (size_t i = 0;
	     i < count && !route->is_partial && route->nr_places < ROUTE_MAX_PLACES;) {
		struct place *shared = &route->places[route->nr_places++];
		const struct place *first = candidates[i];

		shared->host = first->host;
		shared->inlined = first->inlined;
		share_position(&first->position, &first->position, &shared->position);
		while (++i < count && candidates[i]->host == first->host) {
			int differ = share_place(shared, candidates[i]);

			if (differ < 0)
				return NULL;
			route->is_partial |= differ;
		}
	}
	return (const void *)intern_bytes(route,
					  sizeof(*route) + route->nr_places * sizeof(struct place));
}

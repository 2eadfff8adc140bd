// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the frames that go into the file. */
#include "output/flame/picture.h"

#include <errno.h>

struct rank {
	double importance;
	uint32_t depth, place;
};

/* A parent comes before its children, so any first part of this order is a tree. */
static int order_ranks(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	if (a->importance != b->importance)
		return compare(b->importance, a->importance);
	return compare(a->depth, b->depth) ?: compare(a->place, b->place);
}

static struct rank rank_of(const struct flame_picture *picture, size_t place)
{
	return (struct rank){ picture->nodes[place].importance, picture->nodes[place].depth,
			      place };
}

int flame_keep_only(struct flame_picture *picture, size_t count)
{
	struct rank *ranks __cleanup(memory_release) = NULL;
	size_t nr_nodes = picture->nr_nodes;

	if (nr_nodes <= count)
		return 0;
	ranks = calloc(nr_nodes, sizeof(*ranks));
	if (!ranks)
		return -ENOMEM;
	for (size_t i = 0; i < nr_nodes; i++)
		ranks[i] = rank_of(picture, i);
	array_sort(ranks, nr_nodes, sizeof(*ranks), order_ranks);

	picture->cutoff = ranks[count].importance;
	picture->nr_omitted += nr_nodes - count;
	picture->nr_nodes = 0;
	for (size_t i = 0; i < nr_nodes; i++) {
		struct rank rank = rank_of(picture, i);

		if (order_ranks(&rank, &ranks[count]) < 0)
			picture->nodes[picture->nr_nodes++] = picture->nodes[i];
	}
	return 0;
}

bool flame_wants(const struct flame_picture *picture, const struct flame_node *node)
{
	if (picture->page->min_width < 0)
		return node->importance > picture->cutoff;
	return node->importance * flame_span(picture->page) >= picture->page->min_width;
}

int flame_add(struct flame_picture *picture, const struct flame_node *node)
{
	if (picture->page->min_width < 0 && picture->nr_nodes == 2 * (size_t)FLAME_MAX_FRAMES &&
	    flame_keep_only(picture, FLAME_MAX_FRAMES))
		return -ENOMEM;
	if (node->depth && (node->importance <= 0 || !flame_wants(picture, node))) {
		picture->nr_omitted += node->importance > 0;
		return 0;
	}
	if (array_reserve(&picture->nodes, &picture->capacity, picture->nr_nodes + 1))
		return -ENOMEM;
	picture->nodes[picture->nr_nodes++] = *node;
	return 0;
}

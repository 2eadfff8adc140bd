// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the frames that go into the file. */
#include "output/flame/picture.h"

#include <errno.h>

#include "output/flame/svg.h"

/* Without --min-width. Larger pictures are slow to open, and mail and review tools refuse them. */
#define MAX_BYTES 4000000
#define MAX_FRAMES 40000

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

static int keep_only(struct flame_picture *picture, size_t count)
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

static bool is_bounded(const struct flame_picture *picture)
{
	return picture->page->min_width < 0;
}

bool flame_wants(const struct flame_picture *picture, const struct flame_node *node)
{
	if (is_bounded(picture))
		return node->importance > picture->cutoff;
	return node->importance * flame_span(picture->page) >= picture->page->min_width;
}

int flame_add(struct flame_picture *picture, const struct flame_node *node)
{
	if (is_bounded(picture) && picture->nr_nodes == 2 * (size_t)MAX_FRAMES &&
	    keep_only(picture, MAX_FRAMES))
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

int flame_picture_write(struct writer *out, struct flame_picture *picture)
{
	struct writer draft __cleanup(writer_clear) = {};
	size_t count = min(picture->nr_nodes, (size_t)MAX_FRAMES);

	if (!is_bounded(picture))
		return flame_svg_write(out, picture);

	/* Names may have any length, so only a draft tells the size. */
	for (;;) {
		int err = keep_only(picture, count)		   ?:
				  flame_svg_write(&draft, picture) ?:
								     draft.err;

		if (err)
			return err;
		if (draft.len <= MAX_BYTES || count == 1)
			break;
		count = 1 + (size_t)(0.8 * MAX_BYTES / (double)draft.len * (double)(count - 1));
		draft.len = 0;
	}
	writer_bytes(out, draft.data, draft.len);
	return 0;
}

void flame_picture_clear(struct flame_picture *picture)
{
	free(take(picture->nodes));
}

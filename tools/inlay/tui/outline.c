// SPDX-License-Identifier: GPL-2.0-only
#include "tui/outline.h"

#include <errno.h>

#include "util/compiler.h"

/* A line with less than this part of the greatest weight is not unfolded unasked. */
#define TRIFLE 100

int outline_init(struct outline *outline, const struct outline_ops *ops,
		 const struct browse_settings *settings)
{
	int err;

	*outline = (struct outline){ ops, settings };
	outline->top = outline->zoom = arena_alloc(&outline->arena, sizeof(*outline->top));
	if (!outline->top)
		return -ENOMEM;
	outline->top->has_children = true;
	err = outline_unfold(outline, outline->top);
	outline->cursor = outline_first(outline);
	return err;
}

void outline_clear(struct outline *outline)
{
	arena_clear(&outline->arena);
	*outline = (struct outline){};
}

void *outline_add(struct outline *outline, struct outline_row *parent, size_t size)
{
	struct outline_row *row = arena_alloc(&outline->arena, size);

	if (!row)
		return NULL;
	row->parent = parent;
	row->previous = parent->last_child;
	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = row;
	parent->last_child = row;
	return row;
}

struct outline_row *outline_first(const struct outline *outline)
{
	return outline->zoom == outline->top ? outline->top->first_child : outline->zoom;
}

static struct outline_row *last_under(struct outline_row *row)
{
	while (row->is_open && row->last_child)
		row = row->last_child;
	return row;
}

struct outline_row *outline_last(const struct outline *outline)
{
	return outline->top->first_child ? last_under(outline->zoom) : NULL;
}

/* The first line under @root that comes after @row and all under it. */
static struct outline_row *next_beside(const struct outline_row *root,
				       const struct outline_row *row)
{
	while (row != root && !row->next)
		row = row->parent;
	return row == root ? NULL : row->next;
}

static struct outline_row *next_under(const struct outline_row *root, const struct outline_row *row)
{
	return row->is_open && row->first_child ? row->first_child : next_beside(root, row);
}

struct outline_row *outline_next(const struct outline *outline, const struct outline_row *row)
{
	return next_under(outline->zoom, row);
}

struct outline_row *outline_parent(const struct outline *outline, const struct outline_row *row)
{
	return row == outline->zoom || row->parent == outline->top ? NULL : row->parent;
}

struct outline_row *outline_previous(const struct outline *outline, const struct outline_row *row)
{
	if (row != outline->zoom && row->previous)
		return last_under(row->previous);
	return outline_parent(outline, row);
}

struct outline_row *outline_step(const struct outline *outline, struct outline_row *row, int count)
{
	for (; row && count > 0; count--)
		row = outline_next(outline, row) ?: row;
	for (; row && count < 0; count++)
		row = outline_previous(outline, row) ?: row;
	return row;
}

int outline_load(struct outline *outline, struct outline_row *row)
{
	if (row->is_loaded || !row->has_children)
		return 0;
	row->is_loaded = true;
	return outline->ops->load(outline, row);
}

int outline_unfold(struct outline *outline, struct outline_row *row)
{
	row->is_open = row->has_children;
	return outline_load(outline, row);
}

static size_t count_children(const struct outline_row *parent)
{
	size_t count = 0;

	for (const struct outline_row *row = parent->first_child; row; row = row->next)
		count++;
	return count;
}

int outline_unfold_all(struct outline *outline, struct outline_row *root, size_t max_lines)
{
	size_t nr_lines = 0;

	for (struct outline_row *row = root; row; row = next_under(root, row)) {
		if (row->is_open || !row->has_children)
			continue;
		if (nr_lines >= max_lines)
			return 1;
		if (outline_unfold(outline, row))
			return -ENOMEM;
		nr_lines += count_children(row);
	}
	return 0;
}

static void fold_under(struct outline_row *parent)
{
	for (struct outline_row *row = parent->first_child; row; row = row->next) {
		row->is_open = false;
		fold_under(row);
	}
}

void outline_fold_all(struct outline *outline, struct outline_row *root)
{
	fold_under(root);
	root->is_open = root == outline->top;
	for (struct outline_row *row = outline->cursor; row; row = outline_parent(outline, row)) {
		if (!row->is_open && row->has_children)
			outline->cursor = row;
	}
}

static struct outline_row *heaviest_folded(const struct outline *outline)
{
	struct outline_row *best = NULL;

	for (struct outline_row *row = outline_first(outline); row;
	     row = outline_next(outline, row)) {
		if (row->has_children && !row->is_open && (!best || row->weight > best->weight))
			best = row;
	}
	return best;
}

int outline_fill(struct outline *outline, int height)
{
	struct outline_row *row;
	size_t nr_lines = 0;
	int64_t most = 0;

	for (row = outline_first(outline); row; row = outline_next(outline, row)) {
		most = max(most, row->weight);
		nr_lines++;
	}
	while (nr_lines < (size_t)height && (row = heaviest_folded(outline)) &&
	       row->weight > most / TRIFLE) {
		if (outline_unfold(outline, row))
			return -ENOMEM;
		nr_lines += count_children(row);
	}
	return 0;
}

int outline_follow_heaviest(struct outline *outline)
{
	for (struct outline_row *best = outline->cursor; best;) {
		outline->cursor = take(best);
		if (outline_unfold(outline, outline->cursor))
			return -ENOMEM;
		for (struct outline_row *row = outline->cursor->first_child; row; row = row->next) {
			if (row->weight > (best ? best->weight : 0))
				best = row;
		}
	}
	return 0;
}

void outline_reveal(struct outline *outline, struct outline_row *row)
{
	outline->cursor = row;
	while ((row = outline_parent(outline, row)))
		row->is_open = true;
}

/* A walk over the lines that are shown, and those on the way to a goal. */
struct outline_walk {
	struct outline *outline;
	const struct outline_goal *goal;
	int err;
};

static bool enters(struct outline_walk *walk, struct outline_row *row)
{
	if (!row->is_open && row->has_children && walk->goal->is_under(walk->goal, row)) {
		walk->err = outline_load(walk->outline, row);
		return !walk->err && row->first_child;
	}
	return row->is_open && row->first_child;
}

/* Both go round in a circle, in which the zoomed line or the top is the first. */
static struct outline_row *walk_forward(struct outline_walk *walk, struct outline_row *row)
{
	if (enters(walk, row))
		return row->first_child;
	return next_beside(walk->outline->zoom, row) ?: walk->outline->zoom;
}

static struct outline_row *walk_back(struct outline_walk *walk, struct outline_row *row)
{
	if (row != walk->outline->zoom) {
		if (!row->previous)
			return row->parent;
		row = row->previous;
	}
	while (enters(walk, row))
		row = row->last_child;
	return row;
}

int outline_find(struct outline *outline, const struct outline_goal *goal, bool backwards)
{
	struct outline_walk walk = { outline, goal };
	struct outline_row *row = outline->cursor;
	bool wrapped = false;

	if (!row)
		return FOUND_NOTHING;
	do {
		wrapped |= backwards && row == outline->zoom;
		row = backwards ? walk_back(&walk, row) : walk_forward(&walk, row);
		wrapped |= !backwards && row == outline->zoom;
		if (walk.err)
			return walk.err;
		if (row != outline->top && goal->is(goal, row)) {
			outline_reveal(outline, row);
			return wrapped ? FOUND_WRAPPED : FOUND_AHEAD;
		}
	} while (row != outline->cursor);
	return FOUND_NOTHING;
}

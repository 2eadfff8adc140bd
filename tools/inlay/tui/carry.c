// SPDX-License-Identifier: GPL-2.0-only
#include "tui/carry.h"

#include <errno.h>

#include "tui/settings.h"

/* Opening a line takes time, so after this many only the way to the cursor is opened. */
#define MAX_CARRIED 5000

struct carry {
	struct outline *outline;
	const struct outline *old;
	const struct lens *old_lens;
	size_t nr_carried;
	int err;
};

static bool is_hidden(const struct lens *lens, const struct outline_row *row)
{
	return row->function && lens_hides(lens, row->function, row->kind);
}

/* Looks among the children of @parent, and behind those that were hidden. */
static struct outline_row *find(struct carry *carry, struct outline_row *parent, const void *key)
{
	if (outline_load(carry->outline, parent))
		carry->err = -ENOMEM;
	for (struct outline_row *row = parent->first_child; row; row = row->next) {
		if (row->key == key)
			return row;
	}
	if (carry->outline->ops->is_flat && parent == carry->outline->top)
		return NULL;
	for (struct outline_row *row = parent->first_child; row; row = row->next) {
		struct outline_row *found = is_hidden(carry->old_lens, row) ?
						    find(carry, row, key) :
						    NULL;

		if (found) {
			row->is_open = true;
			return found;
		}
	}
	return NULL;
}

static bool leads_to_cursor(const struct outline *outline, const struct outline_row *row)
{
	const struct outline_row *above = outline->cursor;

	while (above && above != row)
		above = above->parent;
	return above;
}

/* In a list, the cursor goes to the neighbour of a line that is gone. */
static struct outline_row *find_neighbour(struct carry *carry, struct outline_row *parent,
					  const struct outline_row *old)
{
	const struct lens *lens = &carry->outline->settings->lens;

	for (const struct outline_row *row = old; row; row = row->next) {
		if (!is_hidden(lens, row))
			return find(carry, parent, row->key);
	}
	return parent->last_child;
}

static void carry_children(struct carry *carry, const struct outline_row *old_parent,
			   struct outline_row *parent)
{
	struct outline *outline = carry->outline;
	const struct outline *old = carry->old;

	if (outline_unfold(outline, parent))
		carry->err = -ENOMEM;
	for (const struct outline_row *from = old_parent->first_child; from; from = from->next) {
		bool is_on_way = leads_to_cursor(old, from);
		bool is_gone = is_hidden(&outline->settings->lens, from);
		bool has_heirs = is_gone && (parent != outline->top || !outline->ops->is_flat);
		struct outline_row *row;

		if (!is_on_way && ++carry->nr_carried > MAX_CARRIED)
			continue;
		row = is_gone || !(is_on_way || from->is_open) ? NULL :
								 find(carry, parent, from->key);
		if (is_on_way && is_gone && parent == outline->top)
			outline->cursor = find_neighbour(carry, parent, from) ?: outline->cursor;
		else if (is_on_way && row)
			outline->cursor = row;
		if (from == old->zoom)
			outline->zoom = row ? row : parent;
		if (from->is_open && (row || has_heirs))
			carry_children(carry, from, row ? row : parent);
	}
}

int outline_carry(struct outline *outline, const struct outline *old, const struct lens *old_lens)
{
	struct carry carry = { outline, old, old_lens };
	int line = 0;

	carry_children(&carry, old->top, outline->top);
	if (!leads_to_cursor(outline, outline->zoom))
		outline->zoom = outline->top;

	/* The cursor stays at its height on the screen. */
	for (const struct outline_row *row = old->first_shown; row && row != old->cursor;
	     row = outline_next(old, row))
		line++;
	outline->first_shown = outline_step(outline, outline->cursor, -line);
	outline->shift = old->shift;
	return carry.err;
}

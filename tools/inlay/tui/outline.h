/* SPDX-License-Identifier: GPL-2.0-only */
/* A list of lines that fold, with a cursor. A view makes the lines under one when it is unfolded. */
#ifndef INLAY_TUI_OUTLINE_H
#define INLAY_TUI_OUTLINE_H

#include "analysis/browse/lens.h"
#include "util/containers/arena.h"

/* A view embeds it at the start of its own. */
struct outline_row {
	struct outline_row *parent, *first_child, *last_child, *previous, *next;
	const void *key; /* tells it from its siblings, also in an outline that is made anew */
	const struct function *function; /* NULL in a line that has words instead */
	const char *words; /* or NULL */
	int64_t weight;
	uint8_t kind, flags; /* of the frame */
	bool has_children, is_loaded, is_open;
};

/* Where the source pane goes. Any pointer may be NULL. */
struct source_place {
	const struct function *function;
	struct position position;
	bool has_others; /* it is one of several call sites */
};

struct browse_settings;
struct outline;

struct outline_ops {
	const char *name;
	const char *heading; /* of the column of names */
	/* Adds the children of @row with outline_add(). Returns 0 or -ENOMEM. */
	int (*load)(struct outline *outline, struct outline_row *row);
	/* These write to the screen: the titles and the figures before a name, and any note after it. */
	void (*draw_titles)(const struct outline *outline);
	void (*draw_figures)(const struct outline *outline, const struct outline_row *row);
	void (*draw_note)(const struct outline *outline, const struct outline_row *row);
	/* The line of the call that @row stands for. */
	struct source_place (*locate)(const struct outline *outline, const struct outline_row *row);
	/* Whether a search is to look under the folded @row; if NULL, never. See stack_index_seek(). */
	bool (*has_sought)(const struct outline *outline, const struct outline_row *row);
	bool starts_folded;
	bool is_flat; /* a list of functions, whose children are callers */
};

struct outline {
	const struct outline_ops *ops;
	const struct browse_settings *settings;
	struct outline_row *top; /* above all lines, and always open */
	struct outline_row *zoom; /* the first line, and the only one at its level; else the top */
	struct outline_row *cursor; /* NULL if there is no line */
	struct outline_row *first_shown; /* where the screen started last; may be NULL */
	int shift; /* columns that the names are moved to the left by hand */
	struct arena arena;
};

/* Which line to go to. */
struct outline_goal {
	bool (*is)(const struct outline_goal *goal, const struct outline_row *row);
	bool (*is_under)(const struct outline_goal *goal, const struct outline_row *row);
};

/* Unless said otherwise, the functions below that return an int return 0 or -ENOMEM. */

int outline_init(struct outline *outline, const struct outline_ops *ops,
		 const struct browse_settings *settings);
/* Accepts a zeroed outline, and leaves one. */
void outline_clear(struct outline *outline);
/* A zeroed last child of @size bytes. NULL if out of memory. */
void *outline_add(struct outline *outline, struct outline_row *parent, size_t size);

/* The lines as they are shown. NULL at either end. */
struct outline_row *outline_first(const struct outline *outline);
struct outline_row *outline_last(const struct outline *outline);
struct outline_row *outline_next(const struct outline *outline, const struct outline_row *row);
struct outline_row *outline_previous(const struct outline *outline, const struct outline_row *row);
/* The line @count below @row, or above it if that is negative; or the one at that end. */
struct outline_row *outline_step(const struct outline *outline, struct outline_row *row, int count);
/* The line that @row is under; NULL at the first level. */
struct outline_row *outline_parent(const struct outline *outline, const struct outline_row *row);

/* Makes the children of @row, if that has not been done. */
int outline_load(struct outline *outline, struct outline_row *row);
int outline_unfold(struct outline *outline, struct outline_row *row);
/* Unfolds @root and the levels under it. Returns 1 if it stopped after about @max_lines. */
int outline_unfold_all(struct outline *outline, struct outline_row *root, size_t max_lines);
/* Folds @root and all under it. The cursor comes up if it has to. */
void outline_fold_all(struct outline *outline, struct outline_row *root);
/* Unfolds the heaviest lines, until there are @height. */
int outline_fill(struct outline *outline, int height);
/* Moves the cursor down along the heaviest children. */
int outline_follow_heaviest(struct outline *outline);
/* Puts the cursor on @row, and unfolds the way to it. */
void outline_reveal(struct outline *outline, struct outline_row *row);

enum outline_finding {
	FOUND_NOTHING,
	FOUND_AHEAD,
	FOUND_WRAPPED,
};

/* Reveals the next line that is @goal, folded or not. Returns an enum outline_finding or -ENOMEM. */
int outline_find(struct outline *outline, const struct outline_goal *goal, bool backwards);

#endif

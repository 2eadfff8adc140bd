/* SPDX-License-Identifier: GPL-2.0-only */
/* The source of one function, line by line, with the samples of each. */
#ifndef INLAY_ANALYSIS_PROFILE_LISTING_H
#define INLAY_ANALYSIS_PROFILE_LISTING_H

#include "analysis/profile/lines.h"
#include "symbols/source/source_tree.h"

struct listing_line {
	struct position position;
	const char *text; /* NULL if the source is not at hand */
	const struct line_row *row; /* NULL if it has no samples */
};

struct listing {
	const struct line_function *function;
	const struct source_file *file; /* that defines it; NULL if that is not known */
	/* Its definition comes first, and then any other line that the compiler has given it. */
	struct listing_line *lines;
	size_t nr_lines, nr_in_definition, capacity;
};

/* @profile must be sorted by position, and @listing zeroed. Returns 0 or -ENOMEM. */
int listing_init(struct listing *listing, const struct line_profile *profile,
		 const struct line_function *function, struct source_tree *sources);
void listing_clear(struct listing *listing);

#endif

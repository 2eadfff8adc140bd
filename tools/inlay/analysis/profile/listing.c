// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/listing.h"

#include <errno.h>

#include "symbols/source/definition.h"

static int add_line(struct listing *listing, const struct source_file *file,
		    struct position position, const struct line_row *row)
{
	if (array_reserve(&listing->lines, &listing->capacity, listing->nr_lines + 1))
		return -ENOMEM;
	listing->lines[listing->nr_lines++] = (struct listing_line){
		position, file ? source_line(file, position.line) : NULL, row
	};
	return 0;
}

static int add_other_line(struct listing *listing, struct source_tree *sources,
			  const struct line_row *row)
{
	const struct source_file *file = NULL;

	if (row->position.file && source_tree_get(sources, row->position.file, NULL, &file))
		return -ENOMEM;
	if (file && file->difference)
		source_tree_warn(sources, file);
	return add_line(listing, file, row->position, row);
}

int listing_init(struct listing *listing, const struct line_profile *profile,
		 const struct line_function *function, struct source_tree *sources)
{
	const struct function *own = function->function;
	unsigned int first = own->line, last = 0;
	int err = 0;

	listing->function = function;
	if (own->file) {
		if (source_tree_get(sources, own->file, own, &listing->file))
			return -ENOMEM;
		source_tree_warn(sources, listing->file);
		last = definition_last_line(listing->file, first);
	}
	for (unsigned int line = first; !err && last && line <= last; line++)
		err = add_line(listing, listing->file, (struct position){ own->file, line },
			       line_profile_get(profile, own, own->file, line));
	listing->nr_in_definition = listing->nr_lines;

	for (size_t i = 0; !err && i < profile->nr_rows; i++) {
		const struct line_row *row = profile->rows[i];
		struct position at = row->position;

		if (row->owner == function &&
		    !(at.file && at.file == own->file && at.line >= first && at.line <= last))
			err = add_other_line(listing, sources, row);
	}
	return err;
}

void listing_clear(struct listing *listing)
{
	free(listing->lines);
}

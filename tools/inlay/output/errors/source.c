// SPDX-License-Identifier: GPL-2.0-only
/* The text of another version's line would mislead, so none is shown from a file that differs. */
#include "output/errors/errors.h"

int errors_find_source(const struct errors_style *style, const struct path_frame *frame,
		       const struct source_file **ret)
{
	const struct source_file *file;
	int err = source_of_frame(style->sources, frame, ret);

	if (err || *ret || !frame->position.file)
		return err;
	err = source_tree_get(style->sources, frame->position.file, frame->function, &file);
	if (!err && (style->warns || file->path))
		source_tree_warn(style->sources, file);
	return err;
}

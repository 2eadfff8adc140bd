// SPDX-License-Identifier: GPL-2.0-only
/* The text of another version's line would mislead, so none is shown from a file that differs. */
#include "output/errors/errors.h"

int errors_find_source(const struct errors_style *style, const struct path_frame *frame,
		       const struct source_file **ret)
{
	const struct source_file *file;
	int err;

	*ret = NULL;
	if (!frame->position.file)
		return 0;
	err = source_tree_get(style->sources, frame->position.file, frame->function, &file);
	if (err)
		return err;
	if (style->warns || file->path)
		source_tree_warn(style->sources, file);
	if (file->path && !file->difference)
		*ret = file;
	return 0;
}

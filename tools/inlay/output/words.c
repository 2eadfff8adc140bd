// SPDX-License-Identifier: GPL-2.0-only
#include "output/words.h"

const char *frame_kind_name(enum frame_kind kind)
{
	static const char *const names[] = {
		[FRAME_TRACED] = "traced",
		[FRAME_INLINE] = "inline",
		[FRAME_UNTRACED] = "untraced",
		[FRAME_MARKER] = "marker",
	};

	return names[kind];
}

const char *frame_mark(enum frame_kind kind, unsigned int flags)
{
	if (kind != FRAME_INLINE && kind != FRAME_UNTRACED)
		return NULL;
	if (!(flags & FRAME_INFERRED))
		return frame_kind_name(kind);
	return kind == FRAME_INLINE ? "inline, inferred" : "untraced, inferred";
}

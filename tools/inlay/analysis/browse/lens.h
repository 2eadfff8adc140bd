/* SPDX-License-Identifier: GPL-2.0-only */
/* Which frames the browser leaves out. Their callees stay, and their own weight goes to the caller. */
#ifndef INLAY_ANALYSIS_BROWSE_LENS_H
#define INLAY_ANALYSIS_BROWSE_LENS_H

#include "graph/frame.h"
#include "util/containers/array.h"

/* A zeroed lens hides nothing. */
struct lens {
	bool no_inline; /* as --no-inline: neither inlined nor untraced frames */
	struct strlist
		hidden; /* interned source names, so that a function takes its clones along */
};

static inline bool lens_hides(const struct lens *lens, const struct function *function,
			      enum frame_kind kind)
{
	if (lens->no_inline && (kind == FRAME_INLINE || kind == FRAME_UNTRACED))
		return true;
	for (size_t i = 0; i < lens->hidden.count; i++) {
		if (lens->hidden.items[i] == function->source_name)
			return true;
	}
	return false;
}

#endif

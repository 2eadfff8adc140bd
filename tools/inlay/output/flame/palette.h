/* SPDX-License-Identifier: GPL-2.0-only */
/* The colours of a plain flame graph. All are light enough to carry dark text. */
#ifndef INLAY_OUTPUT_FLAME_PALETTE_H
#define INLAY_OUTPUT_FLAME_PALETTE_H

#include "analysis/profile/tree.h"
#include "output/flame/picture.h"

/* In the order of the legends. */
enum palette_coloring {
	PALETTE_ORIGIN,
	PALETTE_FUNCTION,
	PALETTE_BOTTLENECK,
	NR_PALETTE_COLORINGS,
};

/* Of a function, in frames of one kind. */
struct paint {
	uint32_t colors[NR_PALETTE_COLORINGS];
	double self_share; /* of the whole tree, summed over all stacks */
};

struct palette;

/* Colours all functions of a finished @tree, and fills in the legends. */
int palette_new(const struct tree *tree, struct flame_legend legends[NR_PALETTE_COLORINGS],
		struct palette **ret);
void palette_free(struct palette *palette);
DEFINE_RELEASE(palette_release, struct palette *, palette_free)

/* For a frame that is in the tree. */
const struct paint *palette_get(const struct palette *palette, const struct function *function,
				enum frame_kind kind);
bool palette_knows_origins(const struct palette *palette);

#endif

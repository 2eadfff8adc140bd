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

/* A zeroed palette is empty. */
struct palette {
	bool knows_origins;
	struct map entries; /* by function and kind */
	struct map origins; /* by name */
	struct arena arena;
};

/* Colours all functions of a finished @tree, and fills in the legends. */
int palette_fill(struct palette *palette, const struct tree *tree,
		 struct flame_legend legends[NR_PALETTE_COLORINGS]);
void palette_clear(struct palette *palette);
/* For a frame that is in the tree. */
const struct paint *palette_get(const struct palette *palette, const struct function *function,
				enum frame_kind kind);

#endif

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
	PALETTE_BOTTLENECK, /* by cache misses if any were counted, else by the weight */
	PALETTE_WEIGHT, /* only in the first case */
	MAX_PALETTE_COLORINGS,
};
#define MAX_HEATS (MAX_PALETTE_COLORINGS - PALETTE_BOTTLENECK)

/* The viewer can hide inlined frames. What they had for themselves is then their host's. */
enum inlined_frames {
	INLINED_SHOWN,
	INLINED_HIDDEN,
	NR_INLINED_STATES
};

/* Of a function, in frames of one kind. */
struct paint {
	uint32_t colors[MAX_PALETTE_COLORINGS][NR_INLINED_STATES];
	int64_t self[MAX_HEATS][NR_INLINED_STATES]; /* summed over all stacks */
};

/* A zeroed palette is empty. */
struct palette {
	bool knows_origins;
	/* The colourings by a function's self value, from PALETTE_BOTTLENECK on. */
	struct palette_heat {
		unsigned int metric;
		const char *label; /* of the figure in a tooltip */
	} heats[MAX_HEATS];
	unsigned int nr_heats;
	struct map entries; /* by function and kind */
	struct map origins; /* by name */
	struct arena arena;
};

/* Colours all functions of a finished @tree, and fills in a legend for each colouring. */
int palette_fill(struct palette *palette, const struct tree *tree,
		 struct flame_legend legends[MAX_PALETTE_COLORINGS]);
void palette_clear(struct palette *palette);
/* For a frame that is in the tree. */
const struct paint *palette_get(const struct palette *palette, const struct function *function,
				enum frame_kind kind);

static inline unsigned int palette_nr_colorings(const struct palette *palette)
{
	return PALETTE_BOTTLENECK + palette->nr_heats;
}

#endif

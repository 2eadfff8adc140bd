/* SPDX-License-Identifier: GPL-2.0-only */
/* A flame graph, as one SVG that needs nothing else. */
#ifndef INLAY_OUTPUT_FLAME_FLAME_H
#define INLAY_OUTPUT_FLAME_FLAME_H

#include "analysis/profile/tree.h"
#include "output/flame/picture.h"
#include "output/provenance.h"

enum flame_coloring {
	COLOR_BY_AUTO, /* by origin if any is known, else by function */
	COLOR_BY_ORIGIN,
	COLOR_BY_FUNCTION,
	COLOR_BY_BOTTLENECK,
};

struct flame_config {
	struct flame_page page; /* without a subtitle or warnings; the title may be NULL */
	enum flame_coloring coloring;
	bool reverse;
};

/* @tree is finished, and has weight. Returns 0 or -ENOMEM; errors of writing stay in @out. */
int flame_write(struct writer *out, const struct tree *tree, const struct flame_config *config,
		const struct provenance *run);

#endif

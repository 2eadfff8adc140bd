/* SPDX-License-Identifier: GPL-2.0-only */
/* What a flame graph says about itself. */
#ifndef INLAY_OUTPUT_FLAME_NOTES_H
#define INLAY_OUTPUT_FLAME_NOTES_H

#include "output/flame/flame.h"
#include "output/provenance.h"

/* Sets the page's subtitle and warnings, and its title if it has none. The strings are interned. */
int flame_add_notes(struct flame_config *config, const struct tree *tree,
		    const struct provenance *run);

#endif

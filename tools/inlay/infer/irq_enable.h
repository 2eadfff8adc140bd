/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the places where an interrupt strikes that had to wait until interrupts were on again. */
#ifndef INLAY_INFER_IRQ_ENABLE_H
#define INLAY_INFER_IRQ_ENABLE_H

#include "symbols/symbols.h"

/*
 * Whether the instruction at @place, where @site lies, comes right after one that turns interrupts
 * on; or a negative errno. Recordings store the answer.
 */
int follows_irq_enable(struct symbols *symbols, const struct site_ref *site,
		       const struct place *place);

#endif

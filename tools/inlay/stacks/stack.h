/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel stack as the source reads. */
#ifndef INLAY_STACKS_STACK_H
#define INLAY_STACKS_STACK_H

#include "graph/frame.h"

struct stack_frame {
	const struct function *function;
	/* Where it calls the next frame; in the innermost, where it was. The file may be NULL. */
	struct position position;
	const struct symbol *symbol; /* of a function that is not inlined, if debug info knows it */
	uint8_t kind; /* enum frame_kind: FRAME_TRACED for any function that is not inlined */
	uint8_t flags; /* FRAME_INFERRED if the stack had skipped it; FRAME_INTERRUPT on entry code */
};

struct source_stack {
	struct stack_frame *frames; /* the outermost first; there is room for one more */
	size_t nr_frames;
	bool has_unresolved; /* one of its sites has only a name, or not even that */
	bool has_inferred;
	bool after_irq_enable; /* it was interrupted just where interrupts came back on */
};

#endif

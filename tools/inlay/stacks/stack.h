/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel stack as the source reads. */
#ifndef INLAY_STACKS_STACK_H
#define INLAY_STACKS_STACK_H

#include "graph/frame.h"
#include "trace/sample.h"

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

/* Of the samples that the filters took. But for the first two, only of the first counter. */
struct sample_stats {
	uint64_t nr_read, nr_taken;
	uint64_t nr_samples;
	uint64_t nr_user, nr_inlined; /* by their innermost frame */
	uint64_t nr_unresolved, nr_inferred, nr_truncated, nr_after_irq_enable;
};

/* Gets each selected sample with its frames, of which there is at least one. */
struct sample_sink {
	/* Returns 0, or a negative errno that stops the run. */
	int (*add)(struct sample_sink *sink, const struct sample *sample,
		   const struct source_stack *stack);
};

#endif

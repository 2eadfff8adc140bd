// SPDX-License-Identifier: GPL-2.0-only
/* Folded stacks. The frames that a stack claims to share must be those of the one before. */
#include "input/stacks/folded.h"

#include "fuzz/fuzz.h"
#include "util/containers/array.h"

struct previous {
	struct folded_frame *frames;
	size_t count, capacity;
	uint64_t line;
};

static int check_stack(const struct folded_stack *stack, void *data)
{
	struct previous *previous = data;

	require(stack->nr_frames && stack->nr_shared <= min(stack->nr_frames, previous->count));
	require(stack->count >= 0 && stack->before >= 0 && stack->line > previous->line);
	if (array_reserve(&previous->frames, &previous->capacity, stack->nr_frames))
		return -ENOMEM;
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct folded_frame *frame = &stack->frames[i];

		require(*frame->function->name);
		require(i >= stack->nr_shared || (frame->function == previous->frames[i].function &&
						  frame->mark == previous->frames[i].mark));
		previous->frames[i] = *frame;
	}
	previous->count = stack->nr_frames;
	previous->line = stack->line;
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct source_config config = { .accept_folded = true };
	struct source *source __cleanup(source_release) = NULL;
	struct previous previous = {};

	if (!source_open(fuzz_begin(data, size), &config, &source) &&
	    source->info.format == FORMAT_FOLDED)
		folded_read(source, check_stack, &previous);
	free(previous.frames);
	return 0;
}

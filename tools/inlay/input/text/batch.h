/* SPDX-License-Identifier: GPL-2.0-only */
/* The events that one source_read() of a text hands over. */
#ifndef INLAY_INPUT_TEXT_BATCH_H
#define INLAY_INPUT_TEXT_BATCH_H

#include "input/scan.h"
#include "trace/event.h"
#include "trace/limits.h"
#include "util/containers/arena.h"

/* Few enough to stay in the first-level cache until the graph has seen them. */
#define BATCH_SIZE 128

struct text_batch {
	size_t count;
	bool keep_lines;
	struct arena copies; /* of lines that had to be cleaned */
	/* The last line may be a chain of frames. Its events share one line, stored at the first. */
	struct event events[BATCH_SIZE + MAX_STACK_DEPTH];
	struct event_line lines[BATCH_SIZE + 1];
};

static inline bool batch_is_full(const struct text_batch *batch)
{
	return batch->count >= BATCH_SIZE;
}

/* Where @part lies in the line that starts at @start. */
static inline struct span span_of(struct slice part, const char *start)
{
	return part.at ? (struct span){ part.at - start, part.end - start } : (struct span){};
}

#endif

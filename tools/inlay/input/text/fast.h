/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Nearly every line of a trace is a call whose columns, times apart, are those of an earlier line.
 * This reads such lines by comparing bytes, and leaves all others to the parser, from which it
 * learns. It gives the events that the parser would.
 */
#ifndef INLAY_INPUT_TEXT_FAST_H
#define INLAY_INPUT_TEXT_FAST_H

#include "input/text/batch.h"
#include "input/text/refs.h"
#include "trace/info.h"
#include "util/io/stream.h"

struct text_fast;

/* Adds to @info's content. @info must outlive it. NULL if out of memory. */
struct text_fast *text_fast_new(struct trace_info *info);
/* Accepts NULL. */
void text_fast_free(struct text_fast *fast);

/*
 * Learns the columns of a call, which lies in the stream's window as it was read. Without a task
 * column, later lines like it belong to whatever *@task holds by then. Returns 0 or -ENOMEM.
 */
int text_fast_learn(struct text_fast *fast, const struct text_line *line,
		    const struct task_id *task);
void text_fast_forget(struct text_fast *fast);
/* Consumes lines for as long as it can, and counts them in *@number. Returns 0 or -ENOMEM. */
int text_fast_read(struct text_fast *fast, struct stream *stream, struct text_batch *batch,
		   uint64_t *number);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds in a file what only a later line can tell of an earlier one. */
#ifndef INLAY_INPUT_TEXT_LOOKAHEAD_H
#define INLAY_INPUT_TEXT_LOOKAHEAD_H

#include "input/text/refs.h"
#include "input/text/unwrap.h"
#include "util/io/stream.h"

struct text_lookahead;

/* @file remains the caller's, and is not moved. */
int lookahead_new(const struct stream *file, const struct wrapping *wrapping,
		  struct text_lookahead **ret);
/* Accepts NULL. */
void lookahead_free(struct text_lookahead *lookahead);
/*
 * Without a task column, only a CPU's first banner names the task that ran before it. All CPUs
 * together cost at most one quick pass. Leaves *@ret alone if the CPU has no banner.
 */
int lookahead_first_task(struct text_lookahead *lookahead, unsigned int cpu, struct task_id *ret);

/* How many frames the deepest stack in @file has, if that is over MIN_KERNEL_FRAMES; else 0. */
int lookahead_most_frames(const struct stream *file, const struct wrapping *wrapping, int *ret);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Without a task column, only a CPU's first banner names the task that ran before it. This finds
 * those banners in a file, with at most one quick pass over it for all CPUs together.
 */
#ifndef INLAY_INPUT_TEXT_LOOKAHEAD_H
#define INLAY_INPUT_TEXT_LOOKAHEAD_H

#include "input/text/refs.h"
#include "util/io/stream.h"

struct lookahead;

/* @file remains the caller's, and is not moved. */
int lookahead_new(const struct stream *file, struct lookahead **ret);
/* Accepts NULL. */
void lookahead_free(struct lookahead *lookahead);
/* Leaves *@ret alone if the CPU has no banner. */
int lookahead_first_task(struct lookahead *lookahead, unsigned int cpu, struct task_id *ret);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells from the lines of a text whether a profiler printed it, and which. */
#ifndef INLAY_INPUT_STACKS_STACK_POLL_H
#define INLAY_INPUT_STACKS_STACK_POLL_H

#include "input/stacks/margin.h"
#include "input/stacks/parser.h"

/* A zeroed poll has seen nothing. */
struct stack_poll {
	uint64_t nr_perf, nr_bpftrace, nr_bcc; /* lines or entries that speak for each */
	bool in_map, after_task, after_name, has_banner;
};

/* Overwrites @scratch. Returns 0 or -ENOMEM. */
int stack_poll_add(struct stack_poll *poll, struct slice raw, struct writer *scratch);
/*
 * @poll has seen the window of @stream, which is polled again if it has a margin. *@ret is NULL if
 * nothing speaks for any dialect. Returns 0 or a negative errno.
 */
int stack_poll_decide(const struct stack_poll *poll, const struct stream *stream,
		      struct margin *margin, const struct stack_dialect **ret);
/* Whether more lines would not change that. */
bool stack_poll_is_closed(const struct stack_poll *poll);

#endif

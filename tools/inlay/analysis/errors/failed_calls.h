/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps all traced calls under each top-level call, shown or not, and hands over those that failed.
 * A system call counts as a top-level call, and may get its result from raw_syscalls:sys_exit.
 */
#ifndef INLAY_ANALYSIS_ERRORS_FAILED_CALLS_H
#define INLAY_ANALYSIS_ERRORS_FAILED_CALLS_H

#include "analysis/errors/origin.h"
#include "graph/chain.h"
#include "infer/paths/paths.h"
#include "util/containers/map.h"

/* What each struct path_call is part of. */
struct kept_call {
	struct path_call call;
	const struct chain *chain; /* the added frames under its parent */
	const struct position *called_at;
	int error; /* that it is known to have returned, or 0 */
};

static inline const struct kept_call *kept_call_of(const struct path_call *call)
{
	return container_of(call, struct kept_call, call);
}

/* Set the first four fields, and zero the rest. */
struct failed_calls {
	struct error_search search;
	const struct trace_info *info;
	/* @call lasts until this returns. */
	int (*found)(struct failed_calls *failed, const struct task *task,
		     const struct kept_call *call);
	uint64_t limit; /* of the count; 0 for none */

	uint64_t count;
	uint64_t nr_syscall_results; /* events of sys_exit, with an error or not */

	/* Private. */
	struct sink sink;
	struct map tasks;
	size_t deepest;
	bool is_complete; /* the trace is known to lack no call, unless it says so */
	bool is_filtered;
};

struct sink *failed_calls_sink(struct failed_calls *failed);
void failed_calls_clear(struct failed_calls *failed);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the calls that filled the kernel's stack of return addresses. Private to graph/. */
#ifndef INLAY_GRAPH_BUILD_DEPTH_LIMIT_H
#define INLAY_GRAPH_BUILD_DEPTH_LIMIT_H

#include "graph/call.h"
#include "trace/info.h"

/* Only the deepest calls of a trace can be at its kernel's limit. */
struct depth_limit {
	const struct trace_info *info;
	struct symbols *symbols; /* may be NULL */
	int frames; /* in the deepest stack so far; 0 below MIN_KERNEL_FRAMES */
	uint64_t nr_calls; /* at that depth */
	bool is_limit; /* the traced kernel may hold no more */
	bool is_sure; /* and is known not to */
};

void depth_limit_deepen(struct depth_limit *limit, int frames);

/* Is told of every call. */
static inline void depth_limit_count(struct depth_limit *limit, int depth)
{
	if (likely(depth + 1 < MIN_KERNEL_FRAMES))
		return;
	if (depth + 1 > limit->frames)
		depth_limit_deepen(limit, depth + 1);
	limit->nr_calls += depth + 1 == limit->frames;
}

/* Sets FRAME_AT_LIMIT in and under @calls, as far as is known yet. */
void depth_limit_mark(const struct depth_limit *limit, struct call *calls);

#endif

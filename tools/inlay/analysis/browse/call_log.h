/* SPDX-License-Identifier: GPL-2.0-only */
/* A sink that fills a tree of stacks, and beside it keeps the single calls, as many as have room. */
#ifndef INLAY_ANALYSIS_BROWSE_CALL_LOG_H
#define INLAY_ANALYSIS_BROWSE_CALL_LOG_H

#include "analysis/profile/tree.h"

/* Millions are kept, and each byte costs time. Its node has its function and its call site. */
struct logged_frame {
	uint64_t start_ns;
	int64_t total_ns : 56; /* a year at most; what its callees do not have of it is its self */
	uint64_t flags : 6; /* enum frame_flags */
	uint64_t is_cut : 1; /* its later callees had no room */
	uint64_t has_moved : 1; /* it began on another CPU than its top-level call */
	uint32_t stack; /* see call_log_node() */
	uint32_t nr_below; /* the frames under it, which follow it */
};

/* A top-level call. */
struct logged_call {
	struct logged_frame *frames;
	const char *comm;
	int32_t pid;
	uint32_t serial; /* its place among those that were kept, as they ended */
	uint64_t start_ns;
	int64_t total_ns;
	uint16_t cpu;
};

struct slowest_call {
	int64_t ns; /* of the slowest that ran */
	const struct logged_frame *kept; /* the slowest that was kept, or NULL */
	uint32_t serial; /* of its top-level call */
	bool ran;
};

struct call_log {
	struct sink sink;
	struct logged_call *calls; /* after call_log_finish(), in the order in which they began */
	size_t nr_calls;
	uint64_t nr_left_out, nr_cut; /* top-level calls: missing, or kept in part */
	struct slowest_call *slowest; /* after call_log_finish(): by the ID of a merged node */

	/* Private. */
	struct tree *stacks;
	struct logged_stack *by_stack;
	uint32_t *merged_ids;
	struct arena arena;
	size_t nr_frames, max_frames, calls_capacity, stacks_capacity;
	struct running_call *spare, *all_open;
};

/*
 * The first calls are kept. Once three fifths of @max_frames are used, only those are that hold the
 * slowest call so far of an outermost or a frequent stack. Use the sink in place of that of @stacks,
 * which must keep positions apart.
 */
void call_log_init(struct call_log *log, struct tree *stacks, size_t max_frames);
/* The data of each stack is its node in @merged. The log then needs the stacks no more. 0 or -ENOMEM. */
int call_log_finish(struct call_log *log, const struct tree *merged);
/* Accepts a zeroed log. */
void call_log_clear(struct call_log *log);

void slowest_call_merge(struct slowest_call *slowest, const struct slowest_call *other);

/* The ID of @frame's node in the merged tree; 0 for a frame above the roots. */
static inline uint32_t call_log_node(const struct call_log *log, const struct logged_frame *frame)
{
	return log->merged_ids[frame->stack];
}

static inline const struct logged_frame *logged_frame_end(const struct logged_frame *frame)
{
	return frame + 1 + frame->nr_below;
}

#endif

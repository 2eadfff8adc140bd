// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/browse/call_log.h"

#include <errno.h>

#include "util/containers/array.h"

#define NO_FRAME UINT32_MAX
#define MAX_LOGGED_NS ((INT64_C(1) << 55) - 1)
/* Each interrupt makes stacks that are new, so the slowest call of a rare one is no find. */
#define FREQUENT 100
/* A call of more frames than this keeps the array that it grew in: a copy could double the memory. */
#define MAX_COPIED 16384

/* What a top-level call holds. It decides how many tenths of the room may be in use to keep it. */
enum worth {
	WORTH_NOTHING = 6,
	WORTH_SLOWEST_INNER = 8,
	WORTH_SLOWEST_OUTERMOST = 9,
};

/* By the ID that a node has while its tree is being filled. */
struct logged_stack {
	const struct tree_node *node;
	struct slowest_call slowest;
};

/* A task's cookie. */
struct running_call {
	struct running_call
		*outer; /* the call in which this interrupt struck, or the next spare one */
	struct running_call *next; /* of all */
	struct logged_frame *frames; /* an open one has its parent's place in nr_below */
	uint32_t nr_frames, capacity, innermost;
	uint32_t nr_traced_open, nr_unlogged_open;
	enum worth worth;
	uint16_t cpu;
	bool is_cut;
};

static struct running_call *begin_call(struct call_log *log, struct task *task)
{
	struct running_call *call = log->spare;

	if (call) {
		log->spare = call->outer;
	} else {
		call = calloc(1, sizeof(*call));
		if (!call)
			return NULL;
		call->next = log->all_open;
		log->all_open = call;
	}
	*call = (struct running_call){ task->cookie,	      call->next,
				       call->frames,	      .capacity = call->capacity,
				       .innermost = NO_FRAME, .worth = WORTH_NOTHING };
	task->cookie = call;
	return call;
}

/* Unlike array_reserve(), this touches no memory before it is needed. */
static int grow(struct running_call *call)
{
	uint32_t capacity = 2 * call->capacity + 16;
	struct logged_frame *frames = reallocarray(call->frames, capacity, sizeof(*frames));

	if (!frames)
		return -ENOMEM;
	call->frames = frames;
	call->capacity = capacity;
	return 0;
}

static int log_frame(struct call_log *log, struct running_call *call, const struct frame *frame)
{
	const struct tree_node *node = frame->cookie;

	call->is_cut |= log->nr_frames >= log->max_frames;
	if (call->is_cut) {
		if (!call->nr_unlogged_open++ && call->innermost != NO_FRAME)
			call->frames[call->innermost].is_cut = true;
		return 0;
	}
	if (call->nr_frames == call->capacity && grow(call))
		return -ENOMEM;
	if (!call->nr_frames)
		call->cpu = frame->cpu;
	call->frames[call->nr_frames] = (struct logged_frame){ .start_ns = frame->start_ns,
							       .has_moved = frame->cpu != call->cpu,
							       .stack = node->id,
							       .nr_below = call->innermost };
	call->innermost = call->nr_frames++;
	log->nr_frames++;
	return 0;
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct call_log *log = container_of(sink, struct call_log, sink);
	struct sink *stacks = &log->stacks->sink;
	int err = stacks->open(stacks, task, frame, records);
	struct running_call *call;

	if (err)
		return err;
	call = frame->parent ? task->cookie : begin_call(log, task);
	if (!call || array_reserve(&log->by_stack, &log->stacks_capacity, log->stacks->nr_nodes))
		return -ENOMEM;
	call->nr_traced_open += frame->kind == FRAME_TRACED;
	return log_frame(log, call, frame);
}

static void note_duration(struct call_log *log, struct running_call *call,
			  const struct frame *frame)
{
	const struct tree_node *node = frame->cookie;
	struct logged_stack *stack = &log->by_stack[node->id];

	if (stack->node && frame->total_ns <= stack->slowest.ns)
		return;
	stack->node = node;
	stack->slowest.ran = true;
	stack->slowest.ns = frame->total_ns;
	if (!call->nr_traced_open)
		call->worth = WORTH_SLOWEST_OUTERMOST;
	else if (node->nr_frames >= FREQUENT && call->worth == WORTH_NOTHING)
		call->worth = WORTH_SLOWEST_INNER;
}

static void offer(struct slowest_call *slowest, const struct logged_frame *frame, uint32_t serial)
{
	if (frame && (!slowest->kept || frame->total_ns > slowest->kept->total_ns)) {
		slowest->kept = frame;
		slowest->serial = serial;
	}
}

void slowest_call_merge(struct slowest_call *slowest, const struct slowest_call *other)
{
	slowest->ran |= other->ran;
	slowest->ns = max(slowest->ns, other->ns);
	offer(slowest, other->kept, other->serial);
}

static int keep_call(struct call_log *log, const struct task *task, struct running_call *call)
{
	struct logged_frame *frames;

	if (array_reserve(&log->calls, &log->calls_capacity, log->nr_calls + 1))
		return -ENOMEM;
	if (call->nr_frames > MAX_COPIED)
		frames = take(call->frames);
	else
		frames = arena_copy(&log->arena, call->frames, call->nr_frames * sizeof(*frames));
	if (!frames)
		return -ENOMEM;
	for (uint32_t i = 0; i < call->nr_frames; i++)
		offer(&log->by_stack[frames[i].stack].slowest, &frames[i], log->nr_calls);
	log->calls[log->nr_calls] = (struct logged_call){ .frames = frames,
							  .comm = task->comm,
							  .pid = task->pid,
							  .serial = log->nr_calls,
							  .start_ns = frames->start_ns,
							  .total_ns = frames->total_ns,
							  .cpu = call->cpu };
	log->nr_calls++;
	/* Its entry takes room too, and up to twice its size in a growing array. */
	log->nr_frames += 2 * sizeof(*log->calls) / sizeof(*frames);
	log->nr_cut += call->is_cut;
	return 0;
}

static int end_call(struct call_log *log, struct task *task, struct running_call *call)
{
	size_t nr_others = log->nr_frames - call->nr_frames;
	int err = 0;

	if (call->nr_frames && nr_others * 10 < log->max_frames * call->worth) {
		err = keep_call(log, task, call);
	} else {
		log->nr_frames = nr_others;
		log->nr_left_out++;
	}
	if (call->capacity > MAX_COPIED) {
		free(take(call->frames));
		call->capacity = 0;
	}
	task->cookie = call->outer;
	call->outer = log->spare;
	log->spare = call;
	return err;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct call_log *log = container_of(sink, struct call_log, sink);
	struct sink *stacks = &log->stacks->sink;
	struct running_call *call = task->cookie;
	int err = stacks->close(stacks, task, frame, records);

	if (err)
		return err;
	call->nr_traced_open -= frame->kind == FRAME_TRACED;
	note_duration(log, call, frame);
	if (call->nr_unlogged_open) {
		call->nr_unlogged_open--;
	} else {
		uint32_t place = call->innermost;
		struct logged_frame *logged = &call->frames[place];

		call->innermost = logged->nr_below;
		logged->nr_below = call->nr_frames - place - 1;
		logged->total_ns = min(max(frame->total_ns, -MAX_LOGGED_NS), MAX_LOGGED_NS);
		logged->flags = frame->flags;
	}
	return frame->parent ? 0 : end_call(log, task, call);
}

void call_log_init(struct call_log *log, struct tree *stacks, size_t max_frames)
{
	*log = (struct call_log){ .sink = { open_frame, close_frame },
				  .stacks = stacks,
				  .max_frames = min(max_frames, (size_t)INT32_MAX) };
}

static int order_by_start(const void *left, const void *right)
{
	const struct logged_call *a = left, *b = right;

	return compare(a->start_ns, b->start_ns) ?: compare(a->serial, b->serial);
}

int call_log_finish(struct call_log *log, const struct tree *merged)
{
	size_t nr_stacks = min(log->stacks->nr_nodes, log->stacks_capacity);

	log->merged_ids = calloc(nr_stacks + 1, sizeof(*log->merged_ids));
	log->slowest = calloc(merged->nr_nodes, sizeof(*log->slowest));
	if (!log->merged_ids || !log->slowest)
		return -ENOMEM;
	for (size_t i = 0; i < nr_stacks; i++) {
		const struct logged_stack *stack = &log->by_stack[i];
		const struct tree_node *node = stack->node ? stack->node->data : NULL;

		if (!node)
			continue;
		log->merged_ids[i] = node->id;
		slowest_call_merge(&log->slowest[node->id], &stack->slowest);
	}
	array_sort(log->calls, log->nr_calls, sizeof(*log->calls), order_by_start);
	free(take(log->by_stack));
	log->stacks = NULL;
	return 0;
}

void call_log_clear(struct call_log *log)
{
	for (struct running_call *call = log->all_open, *next; call; call = next) {
		next = call->next;
		free(call->frames);
		free(call);
	}
	for (size_t i = 0; i < log->nr_calls; i++) {
		if (log->calls[i].frames->nr_below >= MAX_COPIED)
			free(log->calls[i].frames);
	}
	arena_clear(&log->arena);
	free(log->merged_ids);
	free(log->calls);
	free(log->by_stack);
	free(log->slowest);
}

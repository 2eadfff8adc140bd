// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/timeline.h"

#include <errno.h>

#include "util/clock.h"
#include "util/containers/arena.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

/* The kernel's PID_MAX_LIMIT. */
#define FIRST_SPARE_ID (1U << 22)
/* How far callees may be moved so that a call without an exit gets no time of its own. */
#define MAX_SHIFT_NS ((int64_t)NSEC_PER_MSEC)
/* A queue keeps no larger buffer than this between two calls. */
#define IDLE_CAPACITY 256
#define TEXT_CLOCK_STEP_NS NSEC_PER_USEC
#define NO_SLICE UINT32_MAX

struct queued_slice {
	struct timeline_slice slice; /* until it is placed, it has the times of the trace */
	uint32_t parent;
	uint32_t next; /* the first slice that is not inside it; 0 while it is open */
	bool has_length; /* it has a length of its own; else it spans what it holds */
	int64_t length_ns; /* if it has one; may be negative */
	int64_t needed_ns; /* by the outermost slices with a length inside it */
};

/* A track, and its frames that are not yet handed over, in the order they opened. */
struct track_queue {
	struct timeline_track track;
	struct track_queue *outer,
		*inner; /* interrupts that are kept apart go one queue further in */
	const char *comm;
	uint64_t cursor_ns;
	struct queued_slice *held;
	size_t count, capacity;
	uint32_t nr_started; /* so many open frames at the front have had their SLICE_START */
	uint32_t current; /* the innermost open frame */
	uint32_t last_call; /* the slice with a length that closed last, if none has opened since */
};

struct timeline {
	struct sink sink;
	const struct trace_info *info;
	struct timeline_output *output;
	bool shortened;
	struct map queues; /* the outermost of each task */
	struct arena arena;
	uint32_t next_spare_id;
	int64_t debt_ns; /* negative time that no enclosing call has absorbed */
};

/* The room inside a slice with a length, or on the open track. */
struct room {
	uint64_t cursor_ns, end_ns;
	uint64_t slack_ns; /* what is left for gaps */
	double scale; /* below 1 if the slices to come would not fit */
	int64_t *debt_ns; /* on the open track only */
};

static uint64_t take_start(struct room *room, uint64_t wanted_ns)
{
	uint64_t gap = wanted_ns > room->cursor_ns ? wanted_ns - room->cursor_ns : 0;

	gap = min(gap, room->slack_ns);
	room->slack_ns -= gap;
	room->cursor_ns += gap;
	return room->cursor_ns;
}

/* Later calls pay for a negative one, or clamping would add up to a bias. */
static uint64_t take_end(struct room *room, int64_t length_ns)
{
	uint64_t length;

	if (room->debt_ns) {
		length_ns -= *room->debt_ns;
		*room->debt_ns = max(-length_ns, 0);
	}
	length = max(length_ns, 0);
	if (room->scale < 1)
		length *= room->scale;
	room->cursor_ns += min(length, room->end_ns - room->cursor_ns);
	return room->cursor_ns;
}

static struct room room_inside(const struct queued_slice *held)
{
	uint64_t length = held->slice.end_ns - held->slice.start_ns, needed = held->needed_ns;

	return (struct room){
		.cursor_ns = held->slice.start_ns,
		.end_ns = held->slice.end_ns,
		.slack_ns = length > needed ? length - needed : 0,
		.scale = length < needed ? (double)length / needed : 1,
	};
}

/* Places the closed slice @index, and all inside it. */
static void place(struct queued_slice *all, uint32_t index, struct room *room)
{
	struct queued_slice *held = &all[index];
	struct room own;

	held->slice.start_ns = take_start(room, held->slice.start_ns);
	if (held->has_length) {
		held->slice.end_ns = take_end(room, held->length_ns);
		own = room_inside(held);
	}
	for (uint32_t child = index + 1; child < held->next; child = all[child].next)
		place(all, child, held->has_length ? &own : room);
	held->slice.end_ns = room->cursor_ns;
}

/* Inside a shortened call whose end is not known, any gap might be too much. */
static struct room open_room(struct timeline *timeline, const struct track_queue *queue)
{
	return (struct room){
		.cursor_ns = queue->cursor_ns,
		.end_ns = UINT64_MAX,
		.slack_ns = queue->nr_started && timeline->shortened ? 0 : UINT64_MAX,
		.scale = 1,
		.debt_ns = &timeline->debt_ns,
	};
}

static int hand_over(struct timeline *timeline, struct track_queue *queue, uint32_t index,
		     enum slice_part part)
{
	return timeline->output->slice(timeline->output, &queue->track, &queue->held[index].slice,
				       part);
}

static int flush_closed(struct timeline *timeline, struct track_queue *queue, uint32_t index)
{
	struct room room = open_room(timeline, queue);
	int err = 0;

	place(queue->held, index, &room);
	queue->cursor_ns = room.cursor_ns;
	for (uint32_t i = index; !err && i < queue->held[index].next; i++)
		err = hand_over(timeline, queue, i, SLICE_WHOLE);
	return err;
}

static int flush_open(struct timeline *timeline, struct track_queue *queue, uint32_t index)
{
	struct room room = open_room(timeline, queue);
	struct queued_slice *held = &queue->held[queue->nr_started];

	*held = queue->held[index];
	held->parent = queue->nr_started ? queue->nr_started - 1 : NO_SLICE;
	held->slice.start_ns = take_start(&room, held->slice.start_ns);
	queue->cursor_ns = room.cursor_ns;
	queue->current = queue->nr_started++;
	return hand_over(timeline, queue, queue->current, SLICE_START);
}

/* Hands over all that is held. Only the open frames stay. */
static int flush(struct timeline *timeline, struct track_queue *queue)
{
	int err = 0;

	for (uint32_t i = queue->nr_started, next; !err && i < queue->count; i = next ?: i + 1) {
		next = queue->held[i].next;
		err = next ? flush_closed(timeline, queue, i) : flush_open(timeline, queue, i);
	}
	queue->count = queue->nr_started;
	queue->last_call = NO_SLICE;
	return err;
}

static int end_started(struct timeline *timeline, struct track_queue *queue)
{
	uint32_t index = queue->count = --queue->nr_started;
	struct queued_slice *held = &queue->held[index];
	uint64_t own_end = held->slice.start_ns + max(held->length_ns, 0);

	queue->cursor_ns = max(queue->cursor_ns, own_end);
	held->slice.end_ns = queue->cursor_ns;
	return hand_over(timeline, queue, index, SLICE_END);
}

static struct track_queue *new_queue(struct timeline *timeline, uint32_t id, uint32_t task_id,
				     struct track_queue *outer)
{
	struct track_queue queue = {
		.track = { id, task_id }, .outer = outer, .current = NO_SLICE, .last_call = NO_SLICE
	};

	return arena_copy(&timeline->arena, &queue, sizeof(queue));
}

/* Queues outlive the graph's tasks: in text, one may be forgotten whenever it leaves its CPU. */
static struct track_queue *get_task_queue(struct timeline *timeline, const struct task *task)
{
	unsigned int cpu = task->pid > 0 ? 0 : task->cpu;
	struct track_queue *queue = map_get(&timeline->queues, task->pid, cpu);
	uint32_t id = task->pid;

	if (queue)
		return queue;
	if (!id || id >= FIRST_SPARE_ID)
		id = timeline->next_spare_id++;
	queue = new_queue(timeline, id, id, NULL);
	return queue && !map_put(&timeline->queues, task->pid, cpu, queue) ? queue : NULL;
}

/* A task's cookie is the queue that its next frame goes to. NULL if out of memory. */
static struct track_queue *enter_queue(struct timeline *timeline, struct task *task,
				       const struct frame *frame)
{
	struct track_queue *queue = task->cookie ?: get_task_queue(timeline, task);

	if (queue && frame->kind == FRAME_MARKER) {
		if (!queue->inner)
			queue->inner = new_queue(timeline, timeline->next_spare_id++,
						 queue->track.task_id, queue);
		queue = queue->inner;
	}
	task->cookie = queue;
	return queue;
}

static bool has_durations(const struct timeline *timeline)
{
	return timeline->info->content & TRACE_HAS_DURATION;
}

static void start_by(struct track_queue *queue, uint32_t index, uint64_t start_ns)
{
	while (index != NO_SLICE && index >= queue->nr_started &&
	       queue->held[index].slice.start_ns > start_ns) {
		queue->held[index].slice.start_ns = start_ns;
		index = queue->held[index].parent;
	}
}

/*
 * A delay in a call's entry hook, such as an interrupt, is part of its duration, yet precedes its
 * recorded entry. The next frame shows that, by starting before the call or before its end.
 */
static void correct_starts(struct track_queue *queue, uint64_t next_start_ns)
{
	if (queue->last_call != NO_SLICE) {
		const struct queued_slice *last = &queue->held[queue->last_call];
		uint64_t length = max(last->length_ns, 0);

		if (next_start_ns >= length &&
		    last->slice.start_ns + length >= next_start_ns + TEXT_CLOCK_STEP_NS)
			start_by(queue, queue->last_call, next_start_ns - length);
	}
	start_by(queue, queue->current, next_start_ns);
	queue->last_call = NO_SLICE;
}

static int timeline_open(struct sink *sink, struct task *task, struct frame *frame,
			 const struct frame_records *records)
{
	struct timeline *timeline = container_of(sink, struct timeline, sink);
	struct track_queue *queue = enter_queue(timeline, task, frame);
	uint64_t start_ns = has_durations(timeline) ? frame->start_ns : 0;

	if (!queue || array_reserve(&queue->held, &queue->capacity, queue->count + 1))
		return -ENOMEM;
	if (queue->comm != task->comm) {
		int err = timeline->output->name(timeline->output, &queue->track, task);

		if (err)
			return err;
		queue->comm = task->comm;
	}
	queue->held[queue->count] = (struct queued_slice){
		.slice = { .function = frame->function,
			   .called_at = *frame->called_at,
			   .start_ns = start_ns,
			   .end_ns = start_ns,
			   .cpu = frame->cpu,
			   .kind = frame->kind,
			   .flags = frame->flags },
		.parent = queue->current,
	};
	correct_starts(queue, start_ns);
	queue->current = queue->count++;
	return queue->count > TIMELINE_MAX_HELD ? flush(timeline, queue) : 0;
}

/* Works out the length of a frame that closes, and what it needs of its parent. */
static void measure(const struct timeline *timeline, struct queued_slice *held,
		    struct queued_slice *parent)
{
	struct timeline_slice *slice = &held->slice;
	uint64_t own_end;

	held->has_length = slice->kind == FRAME_TRACED;
	held->length_ns = slice->total_ns;
	if (!has_durations(timeline))
		held->length_ns = held->needed_ns + (held->has_length ? TIMELINE_TICK_NS : 0);

	own_end = slice->start_ns + max(held->length_ns, 0);
	if ((slice->flags & FRAME_NO_EXIT) && slice->end_ns > own_end + MAX_SHIFT_NS &&
	    !timeline->shortened)
		held->has_length = false;
	if (parent) {
		parent->needed_ns += held->has_length ? max(held->length_ns, 0) : held->needed_ns;
		parent->slice.end_ns = max(slice->end_ns, own_end);
	}
}

static void free_buffers(struct track_queue *queue)
{
	for (; queue; queue = queue->inner) {
		free(take(queue->held));
		queue->capacity = 0;
	}
}

static int timeline_close(struct sink *sink, struct task *task, struct frame *frame,
			  const struct frame_records *records)
{
	struct timeline *timeline = container_of(sink, struct timeline, sink);
	struct track_queue *queue = task->cookie;
	uint32_t index = queue->current;
	struct queued_slice *held = &queue->held[index];
	int err = 0;

	held->slice.self_ns = frame->self_ns;
	held->slice.total_ns = frame->total_ns;
	held->slice.flags = frame->flags;
	held->next = queue->count;
	queue->current = held->parent;
	measure(timeline, held, held->parent == NO_SLICE ? NULL : &queue->held[held->parent]);

	if (index < queue->nr_started)
		err = end_started(timeline, queue);
	else if (index == queue->nr_started)
		err = flush(timeline, queue);
	else if (held->has_length)
		queue->last_call = index;

	if (!queue->count && queue->capacity > IDLE_CAPACITY)
		free_buffers(queue);
	if (frame->kind == FRAME_MARKER)
		task->cookie = queue->outer;
	return err;
}

static void timeline_forget(struct sink *sink, struct task *task)
{
	free_buffers(task->cookie);
}

static int timeline_period(struct sink *sink, const struct task *task,
			   const struct task_period *period)
{
	struct timeline_output *output = container_of(sink, struct timeline, sink)->output;

	return output->period(output, task, period);
}

int timeline_new(const struct trace_info *info, bool shortened, struct timeline_output *output,
		 struct sink **ret)
{
	struct timeline *timeline = malloc(sizeof(*timeline));

	if (!timeline)
		return -ENOMEM;
	*timeline = (struct timeline){
		.sink = { .open = timeline_open,
			  .close = timeline_close,
			  .forget = timeline_forget,
			  .period = output->period && !shortened ? timeline_period : NULL },
		.info = info,
		.output = output,
		.shortened = shortened,
		.next_spare_id = FIRST_SPARE_ID,
	};
	*ret = &timeline->sink;
	return 0;
}

void timeline_free(struct sink *sink)
{
	struct timeline *timeline = container_of(sink, struct timeline, sink);

	map_for_each(entry, &timeline->queues)
		free_buffers(entry->value);
	arena_clear(&timeline->arena);
	map_clear(&timeline->queues);
	free(timeline);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the items of lanes into events, a batch at a time. The caller keeps them in time order. */
#ifndef INLAY_INPUT_BINARY_DECODER_H
#define INLAY_INPUT_BINARY_DECODER_H

#include "format/lane.h"
#include "format/record_printer.h"
#include "trace/limits.h"
#include "trace/selection.h"

#define BATCH_SIZE 256
/* The most that one item gives: the ends of two tasks, two new ones, and a comment. */
#define MAX_EVENTS_PER_ITEM 6

struct traced_task {
	int32_t pid; /* INT32_MIN once it has ended: a CPU may still point to it */
	int16_t depth; /* at which its next call would be */
	bool newborn; /* task_newtask made it, and no sched_process_fork has followed */
	bool dead; /* it was switched out for the last time */
	const char *comm; /* interned, or NULL */
	struct pending_sites *pending; /* NULL, or from malloc() */
	struct traced_task *next_free;
};

/* What the two lanes of a CPU share. */
struct decoded_cpu {
	struct traced_task *task; /* of its last record */
	int32_t dying_pid; /* it was switched out dead, and runs until the switch is done */
	int32_t next_pid; /* it is being switched to */
	char next_comm[TASK_COMM_SIZE];
	uint64_t stretch; /* see struct site_record; 0 until the first use */
};

/* Zero it, and set the first three fields. */
struct raw_decoder {
	struct recording *recording;
	bool keep_lines;
	enum call_sites call_sites;

	unsigned int pass; /* over the records, from 0 */
	struct map tasks; /* those that are alive, by pid */
	struct arena task_memory;
	struct traced_task *free_tasks;
	struct decoded_cpu *cpus;
	size_t cpus_capacity;
	uint64_t nr_stretches;
	uint64_t last_time;
	uint64_t nr_sites_lost; /* the function tracer's, as far as the pages say */

	const struct event_choices *choices; /* may be NULL */
	struct record_printer *printer;
	struct map tracepoints; /* by ID */
	struct writer copy; /* of the marker or trace event that ends the batch */
	struct event_line line;

	unsigned int nr_events;
	unsigned int limit; /* the batch must be handed over once it has so many */
	struct event events[BATCH_SIZE + MAX_EVENTS_PER_ITEM];
	uint64_t args[BATCH_SIZE + MAX_EVENTS_PER_ITEM][EVENT_MAX_ARGS];
};

/*
 * Passes on the trace events of @choices, and not those that the recording was asked for. Call it
 * before the first item. Reports a choice that the recording cannot serve.
 */
int raw_decoder_choose(struct raw_decoder *decoder, const struct event_choices *choices);
/*
 * Takes the current item of @lane, and the next ones up to time @until, as far as the batch has
 * room. Reports its errors.
 */
int raw_decoder_run(struct raw_decoder *decoder, struct lane *lane, uint64_t until);
/* Forgets the tasks, for another pass. */
void raw_decoder_rewind(struct raw_decoder *decoder);
void raw_decoder_clear(struct raw_decoder *decoder);

/* The rest is for the decoder's own files. */

/* Adds an event at the lane's time. */
static inline struct event *raw_decoder_emit(struct raw_decoder *decoder, const struct lane *lane,
					     enum event_type type, const struct traced_task *task)
{
	struct event *event = &decoder->events[decoder->nr_events++];

	event->type = type;
	event->nr_args = 0;
	event->flags = EVENT_HAS_TIME;
	event->depth = 0;
	event->cpu = lane->cpu;
	event->pid = task->pid;
	event->other_pid = 0;
	event->comm = task->comm;
	event->time_ns = lane->cursor.time;
	event->duration_ns = event->retval = 0;
	event->func = NULL;
	event->site = NULL;
	event->args = NULL;
	event->line = NULL;
	event->place = lane->place;
	return event;
}

static inline void raw_decoder_set_context(struct event *event, const struct lane *lane)
{
	uint8_t flags = lane->cursor.record[COMMON_FLAGS_OFFSET];

	event->cpu_state = flags | lane->cursor.record[COMMON_PREEMPT_OFFSET] << 8;
	event->flags |= (flags & (COMMON_FLAG_HARDIRQ | COMMON_FLAG_NMI) ? EVENT_HARDIRQ : 0) |
			(flags & COMMON_FLAG_SOFTIRQ ? EVENT_SOFTIRQ : 0);
}

static inline bool pid_is_valid(int64_t pid)
{
	return pid >= 0 && pid < MAX_LIVE_TASKS;
}

/* Makes @pid the task of the lane's CPU. Returns 0 or -ENOMEM. */
int decode_task_change(struct raw_decoder *decoder, const struct lane *lane, int32_t pid);
/* Acts on a record that makes, renames, wakes or switches a task. -EINVAL if it makes no sense. */
int decode_task_record(struct raw_decoder *decoder, const struct lane *lane,
		       const struct raw_record *record);
/* Makes an event of a marker, or of a trace event that is chosen. */
int decode_tracepoint(struct raw_decoder *decoder, const struct lane *lane,
		      const struct raw_record *record);

#endif

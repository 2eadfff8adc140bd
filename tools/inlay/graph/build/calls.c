// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/calls.h"

#include <errno.h>

#include "graph/build/classify.h"
#include "graph/build/repair.h"
#include "graph/build/schedule.h"
#include "graph/build/sleeps.h"
#include "graph/build/stack.h"
#include "trace/limits.h"
#include "util/clock.h"

/* An interrupt makes a few calls. More parentless ones than this are not waiting for a parent. */
#define MAX_WAITING_ROOTS 64

/* Below this, no sum of times can overflow. */
#define MAX_YEARS 50
#define NSEC_PER_YEAR (NSEC_PER_SEC * 3600 * 24 * 365)

/* A trace may have added frames in one part, and return addresses in another. */
static bool is_annotated(const struct builder *builder, const struct task_state *task,
			 const struct event *event)
{
	return builder->annotations.open.count &&
	       (!event->site || annotations_any_open(&builder->annotations, task));
}

static inline int depth_of(struct builder *builder, const struct task_state *task,
			   const struct event *event)
{
	if (unlikely(builder->annotations.open.count))
		return annotations_depth(&builder->annotations, task, event);
	return event->depth;
}

static int next_depth(const struct task_state *task)
{
	return task->top ? task->top->depth + 1 : 0;
}

static int keep_record(struct builder *builder, struct call *call, const struct event *event)
{
	size_t room = event_extra_size(event);
	struct kept_record *kept;

	if (room <= POOLED_RECORD_ROOM)
		kept = pool_get(&builder->queue.emitter.records,
				sizeof(*kept) + POOLED_RECORD_ROOM);
	else
		kept = malloc(sizeof(*kept) + room);
	if (!kept)
		return -ENOMEM;
	kept->is_pooled = room <= POOLED_RECORD_ROOM;
	kept->record.serial = builder->serial;
	kept->next = NULL;
	event_copy(&kept->record.event, event, kept->room);
	*(call->records ? &call->records->next : &call->records) = kept;
	return 0;
}

static __always_inline struct call *new_call(struct builder *builder, struct task_state *task,
					     const struct event *event, int depth)
{
	struct call *call = pending_new_call(&builder->queue, task);

	if (!call)
		return NULL;
	call->func = event->func;
	call->depth = depth;
	call->frame.cpu = event->cpu;
	call->frame.start_ns = event->flags & EVENT_HAS_TIME ? event->time_ns : 0;
	call->off_target = !targets_include(&builder->targets, event);
	call->is_tail = event->flags & EVENT_TAIL_CALL;
	call->depth_guessed = event->depth == DEPTH_UNKNOWN;
	call->role.in_interrupt = task->top && task->top->role.in_interrupt;
	stack_add(task, call);
	return builder->keeps_records && keep_record(builder, call, event) ? NULL : call;
}

/* Whether a later call may yet turn out to hold the top-level calls so far, or to class them. */
static bool awaits_parent(struct builder *builder, const struct pending *pending)
{
	struct call *last = pending->roots;

	if (last->moved & MOVED_LATE)
		return false;
	if (builder->exits_only)
		return last->depth > 0;
	if (pending->nr_roots > MAX_WAITING_ROOTS)
		return false;
	if (classify_in_interrupt(&builder->traits, last))
		return true;
	if (last->depth_guessed)
		return last->role.interrupt;
	return last->depth > 0;
}

static inline int flush_if_complete(struct builder *builder, struct task_state *task)
{
	if (task->top || awaits_parent(builder, task->pending))
		return 0;
	return pending_flush(&builder->queue, task);
}

/* Gives the time that the task was off the CPU to @call, or to the call that it slept in. */
static void settle_sleep(struct cpu_state *cpu, struct call *call)
{
	if (call)
		call->sleep_ns += cpu->slept_ns;
	cpu->slept_ns = 0;
}

/* Closes the calls that an entry at @depth shows to have ended. */
static void make_room(struct task_state *task, struct cpu_state *cpu, int depth,
		      unsigned int traits)
{
	const struct call *top = task->top;

	/* Old kernels lower the depth before they write the exit, and can be interrupted between. */
	if (top->depth == depth && traits & TRAIT_INTERRUPT && !top->role.interrupt &&
	    (!top->parent || top->parent->depth < depth))
		return;
	stack_unwind(task, depth);
	cpu->after_break = true;
}

/* A task that comes back at another depth has run unseen: text tells of the loss only later. */
static bool has_moved_on(const struct task_state *task, int depth)
{
	const struct call *last = task->top ? call_skip_text(task->top->callees) : NULL;

	if (!task->top || depth <= next_depth(task))
		return depth < next_depth(task);
	/* A preemption in the tracer's hook is too deep as well, but so are its calls before. */
	return last ? last->depth != depth || last->role.interrupt : !task->top->emitted;
}

static __always_inline int build_entry(struct builder *builder, struct task_state *task,
				       const struct event *event)
{
	struct cpu_state *cpu = &builder->cpus[event->cpu];
	unsigned int traits = traits_of_event(&builder->traits, task, event);
	int depth = depth_of(builder, task, event), err = 0;
	struct call *call;

	if (unlikely(traits & TRAIT_SWITCHES_IN) && !cpu->after_break)
		schedule_break(builder, task, cpu);
	if (depth == DEPTH_UNKNOWN)
		depth = next_depth(task);
	if (unlikely(depth < 0 || depth >= MAX_STACK_DEPTH))
		return builder_past_limit(builder, event, "levels in a stack", MAX_STACK_DEPTH);
	if (unlikely(traits & TRAIT_SWITCHES_IN) && has_moved_on(task, depth))
		stack_unwind(task, 0);
	if (unlikely(task->top && task->top->depth >= depth))
		make_room(task, cpu, depth, traits);

	call = new_call(builder, task, event, depth);
	if (!call)
		return -ENOMEM;
	call->site = event->site;
	if (unlikely(traits || event->flags & EVENT_HARDIRQ))
		classify(&builder->traits, call, event, traits);
	builder->stats.nr_entries++;
	builder->exits_only = false;
	depth_limit_count(&builder->queue.depth_limit, depth);

	if (unlikely(cpu->after_break))
		stack_mark_break(call);
	if (unlikely(cpu->slept_ns))
		settle_sleep(cpu, traits & TRAIT_SWITCHES_IN ? call : call->parent);
	cpu->after_break = cpu->suspect = false;
	cpu->dying |= !!(traits & TRAIT_DIES);
	if (unlikely(is_annotated(builder, task, event)))
		err = annotations_link(&builder->annotations, task, call);

	task->top = call;
	if (err || event->type != EVENT_LEAF)
		return err;
	stack_close(task, event);
	return flush_if_complete(builder, task);
}

static int add_text(struct builder *builder, struct task_state *task, const struct event *event,
		    int depth)
{
	struct call *text;

	if (!builder->sink->wants_records || !builder->sink->text)
		return 0;
	text = new_call(builder, task, event,
			depth < 0 ? next_depth(task) : min(depth, MAX_STACK_DEPTH));
	if (!text)
		return -ENOMEM;
	text->is_text = text->closed = true;
	text->depth_guessed = false;
	return 0;
}

/* With tracing_thresh an exit is all there is of a call, and its callees came before it. */
static int build_lone_exit(struct builder *builder, struct task_state *task,
			   const struct event *event, int depth)
{
	struct event named = *event;
	struct call *call;

	if (!named.func) {
		struct func_ref unknown = { .name = intern("<unknown>") };

		named.func = unknown.name ? func_ref_get(&unknown) : NULL;
	}
	call = named.func ? new_call(builder, task, &named, max(depth, 0)) : NULL;
	if (!call)
		return -ENOMEM;
	classify(&builder->traits, call, &named, traits_of_event(&builder->traits, task, &named));
	builder->stats.nr_entries++;
	depth_limit_count(&builder->queue.depth_limit, depth);

	task->top = call;
	stack_close(task, event);
	repair_adopt_callees(call);
	call->frame.start_ns -= min(call->frame.start_ns, (uint64_t)call->duration_ns);
	return flush_if_complete(builder, task);
}

/* An exit that closes no open call: its entry came before the trace, or was lost. */
static int build_stray_exit(struct builder *builder, struct task_state *task,
			    const struct event *event, int depth)
{
	int err;

	builder->stats.nr_stray_exits++;
	if (task->top && depth != DEPTH_UNKNOWN && task->top->depth >= depth) {
		stack_disown(task);
		stack_unwind(task, depth);
	}
	err = add_text(builder, task, event, depth);
	if (err || task->top)
		return err;
	return pending_flush(&builder->queue, task);
}

static __always_inline int build_exit(struct builder *builder, struct task_state *task,
				      const struct event *event)
{
	struct cpu_state *cpu = &builder->cpus[event->cpu];
	int depth = depth_of(builder, task, event);
	struct call *call = stack_match(task, depth, event->func);

	if (unlikely(depth >= MAX_STACK_DEPTH))
		return builder_past_limit(builder, event, "levels in a stack", MAX_STACK_DEPTH);
	cpu->suspect = false;
	if (unlikely(cpu->slept_ns))
		settle_sleep(cpu, task->top);
	if (unlikely(!call)) {
		if (builder->exits_only && !task->top)
			return build_lone_exit(builder, task, event, depth);
		return build_stray_exit(builder, task, event, depth);
	}

	while (task->top != call)
		stack_close(task, NULL);
	if (call->records && keep_record(builder, call, event))
		return -ENOMEM;
	stack_close(task, event);
	return flush_if_complete(builder, task);
}

/*
 * The line that tells of a sleep waits for the task's next @event, because the task before it makes
 * further calls after the switch is recorded.
 */
static int add_sleep(struct builder *builder, struct task_state *task, const struct event *event)
{
	const struct event slept = { .type = EVENT_SLEPT,
				     .flags = EVENT_HAS_TIME,
				     .cpu = event->cpu,
				     .pid = event->pid,
				     .cpu_state = event->cpu_state,
				     .comm = event->comm,
				     .time_ns = event->time_ns,
				     .data_size = sizeof(struct sleep),
				     .data = sleeps_last(&builder->sleeps, task),
				     .place = event->place };
	int err = slept.data && task->top ? add_text(builder, task, &slept, DEPTH_UNKNOWN) : 0;

	task->has_slept = false;
	builder->serial++;
	return err;
}

/* Finds the task of @event, and starts its pending calls. */
static __always_inline int begin_line(struct builder *builder, const struct event *event,
				      struct task_state **ret)
{
	int err = schedule_task_of(builder, event, ret);

	if (likely(!err) && unlikely(!(*ret)->pending))
		err = pending_start(&builder->queue, *ret, builder->serial);
	if (unlikely(err))
		return err;
	if (event->comm)
		(*ret)->pending->comm = event->comm;
	if (event->flags & EVENT_HAS_DURATION)
		builder->durations_ns += min(event->duration_ns, MAX_DURATION_NS);
	if (unlikely(builder->durations_ns > MAX_YEARS * NSEC_PER_YEAR))
		return builder_past_limit(builder, event, "years of durations", MAX_YEARS);
	return unlikely((*ret)->has_slept) ? add_sleep(builder, *ret, event) : 0;
}

int build_calls(struct builder *builder, const struct event **next, const struct event *end)
{
	const struct event *event;

	for (event = *next; event < end && event->type <= EVENT_LEAF; event++) {
		struct task_state *task;
		int err;

		builder->serial++;
		err = begin_line(builder, event, &task);
		if (likely(!err))
			err = event->type == EVENT_EXIT ? build_exit(builder, task, event) :
							  build_entry(builder, task, event);
		if (likely(!err))
			err = pending_limit(&builder->queue, task);
		if (unlikely(err))
			return err;
	}
	*next = event;
	return 0;
}

int build_comment(struct builder *builder, const struct event *event)
{
	bool is_text = builder->info->format == FORMAT_TEXT, alone;
	struct task_state *task;
	int err = begin_line(builder, event, &task);

	if (err)
		return err;
	builder->queue.has_tracepoints |= event->type == EVENT_TRACEPOINT &&
					  event->tracepoint->asked;
	alone = !task->pending->roots;
	err = add_text(builder, task, event,
		       is_text ? depth_of(builder, task, event) : DEPTH_UNKNOWN);
	if (err)
		return err;
	return alone ? pending_flush(&builder->queue, task) : pending_limit(&builder->queue, task);
}

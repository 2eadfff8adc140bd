// SPDX-License-Identifier: GPL-2.0-only
/* A sink that builds each task's calls in an arena, which is emptied for each top-level call. */
#include "analysis/errors/failed_calls.h"

#include <errno.h>
#include <string.h>

#include "analysis/errors/syscalls.h"
#include "trace/facts.h"
#include "util/text/errnames.h"

/* Of one top-level call. Further calls are left out, and their callers are marked. */
#define MAX_KEPT_CALLS 500000

struct open_call {
	struct kept_call *kept; /* NULL if it is left out */
	struct path_call **end; /* of its callees */
	bool is_top, is_syscall;
	bool is_inside; /* it is a top-level call, or lies under one */
};

struct task_calls {
	struct open_call *open;
	size_t depth, capacity;
	struct arena arena;
	size_t nr_kept;
	bool in_syscall;

	struct kept_call *awaited; /* a system call that has ended, and has no result yet */
	bool is_awaited_shown;
	struct syscall_event entered;
	bool has_entered; /* and no system call has taken its arguments yet */
	bool has_number;
};

static struct failed_calls *failed_calls_of(struct sink *sink)
{
	return container_of(sink, struct failed_calls, sink);
}

static void task_calls_free(struct task_calls *calls)
{
	if (!calls)
		return;
	arena_clear(&calls->arena);
	free(calls->open);
	free(calls);
}

static struct task_calls *calls_of(struct failed_calls *failed, struct task *task)
{
	struct task_calls *calls = task->cookie;

	if (calls)
		return calls;
	calls = calloc(1, sizeof(*calls));
	if (!calls || map_put(&failed->tasks, map_key(task), 0, calls)) {
		free(calls);
		return NULL;
	}
	task->cookie = calls;
	return calls;
}

static void drop_kept(struct task_calls *calls)
{
	for (size_t i = 0; i < calls->depth; i++)
		calls->open[i].kept = NULL;
	arena_clear(&calls->arena);
	calls->nr_kept = 0;
	calls->awaited = NULL;
}

static int keep(struct task_calls *calls, struct open_call *open, const struct traced_call *call)
{
	struct kept_call *kept = arena_alloc(&calls->arena, sizeof(*kept));

	if (!kept)
		return -ENOMEM;
	kept->call.function = call->function;
	kept->call.symbol = call->symbol;
	kept->call.site = call->site;
	kept->call.is_tail = call->tail;
	kept->chain = call->chain;
	kept->called_at = call->called_at;
	open->kept = kept;
	open->end = &kept->call.callees;
	calls->nr_kept++;

	if (!open->is_syscall || !calls->has_entered ||
	    !syscall_has_native_args(call->function->name))
		return 0;
	kept->call.syscall_args = arena_copy(&calls->arena, calls->entered.args,
					     sizeof(calls->entered.args));
	return kept->call.syscall_args ? 0 : -ENOMEM;
}

static int keep_callee(struct task_calls *calls, struct open_call *parent, struct open_call *open,
		       const struct traced_call *call)
{
	if (!parent->kept || call->interrupt)
		return 0;
	if (calls->nr_kept >= MAX_KEPT_CALLS) {
		parent->kept->call.may_lack_callees = true;
		parent->kept->call.callees = NULL;
		return 0;
	}
	if (keep(calls, open, call))
		return -ENOMEM;
	*parent->end = &open->kept->call;
	parent->end = &open->kept->call.next;
	return 0;
}

static int enter_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	struct failed_calls *failed = failed_calls_of(sink);
	struct task_calls *calls = calls_of(failed, task);
	struct open_call *open;
	bool is_inside;
	int err;

	if (!calls || array_reserve(&calls->open, &calls->capacity, calls->depth + 1))
		return -ENOMEM;
	open = &calls->open[calls->depth++];
	is_inside = calls->depth > 1 && open[-1].is_inside;
	*open = (struct open_call){
		.is_top = call->selected && !is_inside,
		.is_syscall = call->selected && !calls->in_syscall &&
			      syscall_is_entry(call->function->name),
		.is_inside = is_inside || call->selected,
	};
	failed->deepest = max(failed->deepest, calls->depth);

	if (open->is_syscall || (open->is_top && !calls->awaited))
		drop_kept(calls);
	if (!open->is_syscall && !open->is_top)
		return is_inside ? keep_callee(calls, open - 1, open, call) : 0;
	err = keep(calls, open, call);
	if (open->is_syscall) {
		calls->in_syscall = true;
		calls->has_number = calls->has_entered;
		calls->has_entered = false;
	}
	return err;
}

static int hand_over(struct failed_calls *failed, const struct task *task,
		     const struct kept_call *kept, bool is_shown)
{
	int wanted = failed->search.error;

	if (!kept->error || (wanted != ANY_ERROR && wanted != kept->error))
		return 0;
	if (!is_shown) {
		failed->search.nr_hidden++;
		return 0;
	}
	if (failed->sink.has_enough)
		return 0;
	failed->sink.has_enough = ++failed->count == failed->limit;
	return failed->found(failed, task, kept);
}

/* A trace that another tool made does not say if max_graph_depth has cut it off. */
static bool may_lack_callees(const struct failed_calls *failed, const struct task_calls *calls,
			     const struct traced_call *call)
{
	return !call->entry || !call->exit || call->at_limit || failed->is_filtered ||
	       (!failed->is_complete && calls->depth + 1 == failed->deepest);
}

static int keep_values(struct failed_calls *failed, struct task_calls *calls,
		       struct kept_call *kept, const struct traced_call *call)
{
	const struct event *entry = call->entry ? &call->entry->event : NULL;
	int error = traced_call_errno(failed->search.symbols, call);

	if (error < 0)
		return error;
	kept->error = error;
	kept->call.may_lack_callees |= may_lack_callees(failed, calls, call);
	if (call->exit && call->exit->event.flags & EVENT_HAS_RETVAL) {
		kept->call.has_result = true;
		kept->call.result = call->exit->event.retval;
	}
	if (!entry || !entry->nr_args)
		return 0;
	kept->call.args = arena_copy(&calls->arena, entry->args, entry->nr_args * sizeof(uint64_t));
	kept->call.nr_args = entry->nr_args;
	return kept->call.args ? 0 : -ENOMEM;
}

static int leave_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	struct failed_calls *failed = failed_calls_of(sink);
	struct task_calls *calls = task->cookie;
	const struct open_call *open = &calls->open[--calls->depth];
	int err;

	if (open->is_syscall)
		calls->in_syscall = false;
	if (!open->kept)
		return 0;
	if ((!call->entry || !call->exit) && calls->depth && open[-1].kept)
		open[-1].kept->call.may_lack_callees = true;
	err = keep_values(failed, calls, open->kept, call);
	if (err || !(open->is_top || open->is_syscall))
		return err;
	if (open->is_syscall && call->exit && !open->kept->call.has_result) {
		calls->awaited = open->kept;
		calls->is_awaited_shown = call->shown;
	}
	return hand_over(failed, task, open->kept, call->shown);
}

static int take_event(struct sink *sink, struct task *task, const struct event *raw)
{
	struct failed_calls *failed = failed_calls_of(sink);
	struct syscall_event event;
	struct task_calls *calls;
	struct kept_call *kept;

	if (!syscall_event_read(raw, &event))
		return 0;
	calls = calls_of(failed, task);
	if (!calls)
		return -ENOMEM;
	kept = take(calls->awaited);
	calls->has_entered = !event.is_exit;
	if (!event.is_exit) {
		calls->entered = event;
		return 0;
	}

	failed->nr_syscall_results++;
	if (!kept || (calls->has_number && event.number != calls->entered.number) ||
	    event.result >= 0 || event.result < -MAX_ERRNO)
		return 0;
	kept->call.has_result = true;
	kept->call.result = event.result;
	kept->error = -event.result;
	return hand_over(failed, task, kept, calls->is_awaited_shown);
}

static int ignore_text(struct sink *sink, struct task *task, const struct record *record,
		       int indent)
{
	return 0;
}

static void forget_task(struct sink *sink, struct task *task)
{
	task_calls_free(map_remove(&failed_calls_of(sink)->tasks, map_key(task), 0));
}

struct sink *failed_calls_sink(struct failed_calls *failed)
{
	failed->is_complete = trace_info_fact(failed->info, FACT_INLAY_VERSION);
	failed->is_filtered = failed->info->content & (TRACE_FILTERED | TRACE_EXITS_ONLY) ||
			      failed->info->nr_unmarked_lost;
	failed->sink = (struct sink){ .open = sink_ignore,
				      .close = sink_ignore,
				      .forget = forget_task,
				      .enter = enter_call,
				      .leave = leave_call,
				      .wants_records = true,
				      .text = ignore_text,
				      .tracepoint = take_event };
	return &failed->sink;
}

void failed_calls_clear(struct failed_calls *failed)
{
	map_for_each(entry, &failed->tasks)
		task_calls_free(entry->value);
	map_clear(&failed->tasks);
}

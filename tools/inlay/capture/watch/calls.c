// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/calls.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>

#include "capture/watch/ration.h"
#include "trace/limits.h"
#include "util/clock.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"
#include "util/distribution.h"

/* A slow call that is open for so long is reported without waiting for its end. */
#define STUCK_NS NSEC_PER_SEC
/* --count waits so long for it to return, since only then is its cause known. */
#define GIVE_UP_NS (10 * NSEC_PER_SEC)
#define NOT_LEARNT UINT64_MAX

struct pending_call {
	uint64_t function, start_ns;
	uint64_t lost_to_inlay_ns; /* the task's, at the start */
	unsigned int cpu;
	int depth;
	bool is_stuck, is_reported;
};

/* A task that has made a watched call. */
struct caller {
	int32_t pid;
	struct pending_call *open; /* the outermost first */
	size_t nr_open, capacity;
};

/* For a percentile. Each function has its own. */
struct learnt_limit {
	struct distribution durations;
	uint64_t ns, next_update;
};

struct calls {
	struct calls_config config;
	struct map callers; /* by pid, and for pid 0 by CPU */
	struct map limits; /* by function */
	struct arena arena;
	uint64_t whole_from_ns; /* the exit of a call that began earlier may be lost */

	struct ration ration, stuck_ration;
	struct watch_totals totals;
	uint64_t nr_kept, nr_given_up;
};

int calls_new(const struct calls_config *config, struct calls **ret)
{
	struct calls *calls = calloc(1, sizeof(*calls));

	if (!calls)
		return -ENOMEM;
	calls->config = *config;
	calls->totals.threshold_ns = config->watch->above.ns;
	*ret = calls;
	return 0;
}

static void free_caller(struct caller *caller)
{
	if (caller)
		free(caller->open);
	free(caller);
}

static void forget_callers(struct calls *calls)
{
	map_for_each(entry, &calls->callers)
		free_caller(entry->value);
	map_clear(&calls->callers);
}

void calls_free(struct calls *calls)
{
	forget_callers(calls);
	map_for_each(entry, &calls->limits)
		distribution_clear(&((struct learnt_limit *)entry->value)->durations);
	map_clear(&calls->limits);
	arena_clear(&calls->arena);
	free(calls);
}

bool calls_have_enough(const struct calls *calls)
{
	uint64_t count = calls->config.watch->count;

	return count && calls->nr_kept + calls->nr_given_up >= count;
}

struct watch_totals calls_totals(const struct calls *calls)
{
	return calls->totals;
}

static bool is_wanted(const struct calls *calls, const struct spike_task *task, unsigned int cpu)
{
	const struct watch_config *watch = calls->config.watch;

	if (task->is_inlay || (watch->cpus->size && !idset_has(watch->cpus, cpu)))
		return false;
	for (size_t i = 0; i < watch->comms->count; i++) {
		if (!fnmatch(watch->comms->items[i], task->comm, 0))
			return true;
	}
	return !watch->comms->count;
}

static uint64_t limit_of(const struct calls *calls, uint64_t function)
{
	const struct learnt_limit *limit = map_get(&calls->limits, function, 0);

	if (calls->config.watch->above.ns)
		return calls->config.watch->above.ns;
	return limit && limit->ns ? limit->ns : NOT_LEARNT;
}

/* A percentile means nothing before one call can be expected to lie above it. */
static int learn(struct calls *calls, uint64_t function, uint64_t duration_ns)
{
	double percentile = calls->config.watch->above.percentile;
	struct learnt_limit *limit = map_get_or_new(&calls->limits, function, 0, &calls->arena,
						    sizeof(*limit));
	uint64_t count;

	if (!limit || distribution_add(&limit->durations, duration_ns))
		return -ENOMEM;
	count = limit->durations.moments.count;
	if (count < limit->next_update || (double)count < round(100 / (100 - percentile)))
		return 0;
	limit->ns = max(distribution_percentile(&limit->durations, percentile), 1U);
	limit->next_update = count + min(count / 16, 4096U);
	calls->totals.threshold_ns = limit->ns;
	return 0;
}

static bool is_allowed(struct calls *calls, struct ration *ration, const struct caught_call *call)
{
	return calls->config.watch->count ||
	       ration_take(ration, call->end_ns - call->start_ns, call->end_ns);
}

/* @open has ended for good, one way or another, at @now_ns. */
static int judge(struct calls *calls, const struct task_view *view, const struct pending_call *open,
		 enum call_outcome outcome, uint64_t now_ns)
{
	struct caught_call call = { open->function, view->task,	    outcome,
				    open->cpu,	    open->start_ns, now_ns };
	uint64_t duration_ns = now_ns - open->start_ns, limit_ns = limit_of(calls, open->function);
	uint64_t own_ns = view->lost_to_inlay_ns -
			  min(view->lost_to_inlay_ns, open->lost_to_inlay_ns);
	int kept = 0;

	if (duration_ns <= limit_ns && !open->is_reported)
		return 0;
	calls->totals.nr_slow++;
	/* To explain such a call would only make more of them. */
	if (duration_ns - min(duration_ns, own_ns) <= limit_ns && !open->is_reported) {
		calls->totals.nr_own++;
		return 0;
	}
	if (open->is_reported ||
	    (!calls_have_enough(calls) && is_allowed(calls, &calls->ration, &call)))
		kept = calls->config.keep(&call, calls->config.context);
	if (kept < 0)
		return kept;
	calls->nr_kept += kept;
	calls->totals.nr_unexplained += !kept;
	return 0;
}

static int add_entry(struct calls *calls, const struct task_view *view,
		     const struct watch_event *event)
{
	unsigned int cpu = event->pid ? 0 : event->cpu;
	struct caller *caller = map_get(&calls->callers, event->pid, cpu);

	if (!caller) {
		caller = calloc(1, sizeof(*caller));
		if (!caller || map_put(&calls->callers, event->pid, cpu, caller)) {
			free(caller);
			return -ENOMEM;
		}
		caller->pid = event->pid;
	}
	while (caller->nr_open && caller->open[caller->nr_open - 1].depth >= event->depth)
		caller->nr_open--;
	if (array_reserve(&caller->open, &caller->capacity, caller->nr_open + 1))
		return -ENOMEM;
	caller->open[caller->nr_open++] = (struct pending_call){
		event->address, event->time_ns, view->lost_to_inlay_ns, event->cpu, event->depth,
	};
	return 0;
}

/* An exit has the call's duration, and so does without an entry that was lost. */
static struct pending_call find_entry(struct calls *calls, const struct task_view *view,
				      const struct watch_event *exit)
{
	struct caller *caller = map_get(&calls->callers, exit->pid, exit->pid ? 0 : exit->cpu);

	while (caller && caller->nr_open &&
	       caller->open[caller->nr_open - 1].depth >= exit->depth) {
		const struct pending_call *open = &caller->open[--caller->nr_open];

		if (open->depth == exit->depth && open->function == exit->address)
			return *open;
	}
	return (struct pending_call){
		exit->address,
		exit->time_ns - min(min(exit->duration_ns, exit->time_ns), MAX_DURATION_NS),
		view->lost_to_inlay_ns,
		exit->cpu,
	};
}

static int add_exit(struct calls *calls, const struct task_view *view,
		    const struct watch_event *event)
{
	struct pending_call open = find_entry(calls, view, event);
	int err;

	if (!is_wanted(calls, view->task, open.cpu))
		return 0;
	calls->totals.nr_calls++;
	err = judge(calls, view, &open, CALL_RETURNED, event->time_ns);
	if (err || calls->config.watch->above.ns)
		return err;
	return learn(calls, open.function, event->time_ns - open.start_ns);
}

int calls_add(struct calls *calls, const struct watch_event *event)
{
	const struct task_view *view;

	if (event->type == WATCH_CALLS_LOST) {
		/* A call whose exit was lost would seem to be stuck. */
		forget_callers(calls);
		calls->whole_from_ns = max(calls->whole_from_ns, event->until_ns);
	} else if (event->type == WATCH_SWITCH && event->state == LEAVES_DEAD) {
		free_caller(map_remove(&calls->callers, event->pid, 0));
	}
	if (event->type != WATCH_CALL_ENTRY && event->type != WATCH_CALL_EXIT)
		return 0;
	view = tracker_task(calls->config.tracker, event->pid, event->cpu);
	if (!view)
		return -ENOMEM;
	if (event->type == WATCH_CALL_EXIT)
		return add_exit(calls, view, event);
	return event->time_ns < calls->whole_from_ns ? 0 : add_entry(calls, view, event);
}

static int check_open(struct calls *calls, const struct task_view *view, struct pending_call *open,
		      uint64_t now_ns)
{
	struct caught_call call = { open->function, view->task,	    CALL_STUCK,
				    open->cpu,	    open->start_ns, now_ns };
	uint64_t age_ns = now_ns - open->start_ns, limit_ns = limit_of(calls, open->function);
	int kept;

	/* A percentile that is yet to be learnt must not hide a call that hangs. */
	if (limit_ns != NOT_LEARNT && age_ns <= limit_ns)
		return 0;
	calls->nr_given_up += open->is_reported && age_ns >= GIVE_UP_NS;
	if (open->is_stuck)
		return 0;
	open->is_stuck = true;
	if (!ration_take(&calls->stuck_ration, age_ns, now_ns))
		return 0;
	kept = calls->config.keep(&call, calls->config.context);
	open->is_reported = kept > 0;
	return min(kept, 0);
}

static int finish_open(struct calls *calls, const struct task_view *view, struct pending_call *open,
		       uint64_t now_ns)
{
	/* A call that is open when --count ends the watch might have returned a moment later. */
	if (calls_have_enough(calls) && !open->is_reported)
		return 0;
	return judge(calls, view, open, CALL_UNFINISHED, now_ns);
}

/* Calls @visit for each call that is wanted, and has been open for at least @age_ns. */
static int visit_open(struct calls *calls, uint64_t age_ns, uint64_t now_ns,
		      int (*visit)(struct calls *, const struct task_view *, struct pending_call *,
				   uint64_t))
{
	map_for_each(entry, &calls->callers) {
		struct caller *caller = entry->value;

		for (size_t i = 0; i < caller->nr_open; i++) {
			struct pending_call *open = &caller->open[i];
			const struct task_view *view;
			int err = 0;

			if (open->start_ns + age_ns > now_ns)
				break;
			view = tracker_task(calls->config.tracker, caller->pid, open->cpu);
			if (!view)
				return -ENOMEM;
			if (is_wanted(calls, view->task, open->cpu))
				err = visit(calls, view, open, now_ns);
			if (err)
				return err;
		}
	}
	return 0;
}

int calls_check(struct calls *calls, uint64_t now_ns)
{
	if (calls_have_enough(calls))
		return 0;
	calls->nr_given_up = 0;
	return visit_open(calls, STUCK_NS, now_ns, check_open);
}

int calls_finish(struct calls *calls, uint64_t now_ns)
{
	return visit_open(calls, 0, now_ns, finish_open);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/errors/failures.h"

#include <errno.h>

static struct failures *failures_of(struct sink *sink)
{
	return container_of(sink, struct failures, collector.sink);
}

static int enter_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	if (!task->cookie) {
		struct error_tracker *tracker = calloc(1, sizeof(*tracker));

		if (!tracker || map_put(&failures_of(sink)->trackers, map_key(task), 0, tracker)) {
			free(tracker);
			return -ENOMEM;
		}
		task->cookie = tracker;
	}
	return error_tracker_enter(task->cookie, call);
}

static int leave_call(struct sink *sink, struct task *task, const struct traced_call *call)
{
	return error_tracker_leave(task->cookie, &failures_of(sink)->search, call);
}

static void free_tracker(struct error_tracker *tracker)
{
	if (tracker)
		error_tracker_clear(tracker);
	free(tracker);
}

static void forget_task(struct sink *sink, struct task *task)
{
	free_tracker(map_remove(&failures_of(sink)->trackers, map_key(task), 0));
}

static int judge_call(struct call_collector *collector, struct task *task, struct call_tree **tree)
{
	struct failures *failures = failures_of(&collector->sink);
	struct error_tracker *tracker = task->cookie;
	struct error_origin origin = tracker->found;

	if (!origin.error)
		return 0;
	tracker->found.error = 0;
	if (collector->sink.has_enough)
		return 0;
	collector->sink.has_enough = ++failures->count == failures->limit;
	return failures->found(failures, *tree, &origin);
}

struct sink *failures_sink(struct failures *failures)
{
	struct sink *sink = &failures->collector.sink;

	call_collector_init(&failures->collector, judge_call);
	sink->enter = enter_call;
	sink->leave = leave_call;
	sink->forget = forget_task;
	return sink;
}

void failures_clear(struct failures *failures)
{
	map_for_each(entry, &failures->trackers)
		free_tracker(entry->value);
	map_clear(&failures->trackers);
	call_collector_clear(&failures->collector);
}

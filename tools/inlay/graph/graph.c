// SPDX-License-Identifier: GPL-2.0-only
/* Hands each event to the code for its kind, and bounds how long the sink has to wait. */
#include "graph/graph.h"

#include <errno.h>
#include <sys/types.h>

#include "graph/build/backlog.h"
#include "graph/build/calls.h"
#include "graph/build/migration.h"
#include "graph/build/schedule.h"
#include "graph/build/sleeps.h"
#include "trace/facts.h"

/* Past this many bytes of waiting events, a task is chosen by what has been read. */
#define MAX_BACKLOG_SIZE (32 << 20)

struct graph {
	struct builder builder;
	uint64_t idle_serial, earlier_idle_serial; /* of the last two EVENT_IDLE */
	struct migration *migration; /* NULL if the events name their tasks */
	struct backlog backlog; /* of the migration */
	size_t retry_count; /* the backlog is tried again once it has this many events */
};

int graph_new(const struct graph_config *config, const struct trace_info *info,
	      struct symbols *symbols, struct sink *sink, struct graph **ret)
{
	struct graph *graph __cleanup(graph_release) = calloc(1, sizeof(*graph));
	struct builder *builder;
	int err;

	if (!graph)
		return -ENOMEM;
	builder = &graph->builder;
	builder->info = info;
	builder->sink = sink;
	builder->keeps_records = sink->wants_records ||
				 where_needs_values(config->selection->where);
	builder->exits_only = info->content & TRACE_EXITS_ONLY;
	builder->targets.selection = config->selection;
	builder->targets.everything = !selection_has_targets(config->selection);
	builder->sleeps.enabled = (sink->wants_records || sink->period) &&
				  trace_info_fact(info, FACT_WAKEUPS);
	err = pending_init(&builder->queue, config, info, symbols, sink, &builder->stats);
	if (err)
		return err;
	*ret = take(graph);
	return 0;
}

void graph_free(struct graph *graph)
{
	struct builder *builder;

	if (!graph)
		return;
	builder = &graph->builder;
	tasks_for_each(task, &builder->tasks)
		pending_abandon(&builder->queue, task);
	backlog_clear(&graph->backlog);
	migration_free(graph->migration);
	tasks_clear(&builder->tasks);
	pending_clear(&builder->queue);
	sleeps_clear(&builder->sleeps);
	targets_clear(&builder->targets);
	traits_clear(&builder->traits);
	annotations_clear(&builder->annotations);
	free(builder->cpus);
	free(graph);
}

static int feed_annotation(struct builder *builder, const struct event *event)
{
	struct task_state *task;
	int err = schedule_task_of(builder, event, &task);

	if (err)
		return err;
	err = annotations_follow(&builder->annotations, task, event);
	if (err == -E2BIG)
		return builder_past_limit(builder, event, "levels in a stack", MAX_STACK_DEPTH);
	return err;
}

static int feed_text(struct builder *builder, const struct event *event)
{
	struct record record = { .serial = builder->serial, .event = *event };
	struct sink *sink = builder->sink;

	return sink->wants_records && sink->text ? sink->text(sink, NULL, &record, 0) : 0;
}

static int feed_loss(struct builder *builder, const struct event *event)
{
	int err;

	builder->stats.nr_lost += event->nr_lost;
	builder->stats.nr_uncounted_losses += !event->nr_lost;
	sleeps_clear(&builder->sleeps);
	builder->sleeps.whole_since_ns = event->time_ns;
	err = schedule_loss(builder, event);
	/* In text, the line that says so comes next. */
	return err || builder->info->format == FORMAT_TEXT ? err : feed_text(builder, event);
}

/* Tells the sink how far it can print, and flushes the oldest calls if it has too much waiting. */
static int advance(struct builder *builder)
{
	struct sink *sink = builder->sink;

	while (sink->advance) {
		struct pending *oldest = pending_oldest(&builder->queue);
		int ret = sink->advance(sink, oldest ? oldest->serial : builder->serial + 1);

		if (ret <= 0 || !oldest || oldest->serial > builder->serial)
			return min(ret, 0);
		ret = pending_hurry(&builder->queue, oldest, builder->serial + 1);
		if (ret)
			return ret;
	}
	return 0;
}

/* Calls that were pending two idle periods ago go to the sink, which takes less than a second. */
static int feed_idle(struct graph *graph)
{
	struct builder *builder = &graph->builder;
	uint64_t overdue = graph->earlier_idle_serial;
	struct pending *oldest;
	int err = 0;

	if (!builder->sink->idle)
		return 0;
	graph->earlier_idle_serial = graph->idle_serial;
	graph->idle_serial = builder->serial;

	while (!err && (oldest = pending_oldest(&builder->queue)) && oldest->serial < overdue)
		err = pending_hurry(&builder->queue, oldest, builder->serial + 1);
	if (!err)
		err = advance(builder);
	if (err)
		return err;
	return builder->sink->idle(builder->sink);
}

/* A new task ends any earlier one that had its pid. */
static int feed_birth_or_end(struct builder *builder, const struct event *event)
{
	struct task_state *task = tasks_find(&builder->tasks, event->pid, event->cpu);

	sleeps_forget(&builder->sleeps, event->pid);
	if (event->type == EVENT_TASK_NEW && targets_follow(&builder->targets, event))
		return -ENOMEM;
	return task ? schedule_end(builder, task) : 0;
}

static int feed_other(struct graph *graph, const struct event *event)
{
	struct builder *builder = &graph->builder;
	int err;

	switch (event->type) {
	case EVENT_FRAME_OPEN:
	case EVENT_FRAME_CLOSE:
		return feed_annotation(builder, event);
	case EVENT_COMMENT:
	case EVENT_TRACEPOINT:
		return builder->sink->wants_records ? build_comment(builder, event) : 0;
	case EVENT_TEXT:
		return feed_text(builder, event);
	case EVENT_LOST:
		return feed_loss(builder, event);
	case EVENT_GAP:
		err = sleeps_end_all(builder, event->time_ns);
		return err ? err : schedule_gap(builder, event);
	case EVENT_OMITTED:
		builder->stats.nr_omissions++;
		return schedule_end_all(builder);
	case EVENT_SWITCH:
		err = sleeps_switch(builder, event);
		return err ? err : schedule_switch(builder, event);
	case EVENT_WAKEUP:
		return sleeps_wakeup(builder, event);
	case EVENT_TASK_NEW:
	case EVENT_TASK_END:
		return feed_birth_or_end(builder, event);
	case EVENT_IDLE:
		return feed_idle(graph);
	default:
		return 0;
	}
}

static int feed(struct graph *graph, const struct event *event, const struct event *end)
{
	struct builder *builder = &graph->builder;

	while (event < end) {
		int err;

		if (event->type <= EVENT_LEAF) {
			err = build_calls(builder, &event, end);
		} else {
			builder->serial++;
			err = feed_other(graph, event++);
		}
		if (err)
			return err;
	}
	return 0;
}

/* Returns how many events it took. Unless @now, it stops at one whose task later ones may tell. */
static ssize_t feed_placed(struct graph *graph, const struct event *events, size_t count, bool now)
{
	for (size_t done = 0; done < count;) {
		const struct event *placed;
		int nr_placed = migration_place(graph->migration, events + done, events + count,
						now, &placed);
		int err;

		if (nr_placed < 0)
			return nr_placed == -EAGAIN ? (ssize_t)done : nr_placed;
		err = feed(graph, placed, placed + nr_placed);
		if (err)
			return err;
		done += nr_placed;
	}
	return count;
}

static int feed_backlog(struct graph *graph, bool now)
{
	struct backlog *backlog = &graph->backlog;
	ssize_t done;

	if (!backlog->count)
		return 0;
	done = feed_placed(graph, backlog->events + backlog->first, backlog->count, now);
	if (done < 0)
		return done;
	backlog_drop(backlog, done);
	/* Each try reads the backlog from its start, so let it double first. */
	graph->retry_count = 2 * backlog->count;
	return 0;
}

static int feed_unnamed(struct graph *graph, const struct event *events, size_t count)
{
	struct backlog *backlog = &graph->backlog;
	ssize_t done = backlog->count ? 0 : feed_placed(graph, events, count, false);
	bool now;

	if (done < 0 || (size_t)done == count)
		return min(done, (ssize_t)0);
	if (backlog_append(backlog, events + done, count - done))
		return -ENOMEM;
	now = backlog->size > MAX_BACKLOG_SIZE ||
	      (events[count - 1].type == EVENT_IDLE && graph->builder.sink->idle);
	return now || backlog->count >= graph->retry_count ? feed_backlog(graph, now) : 0;
}

static bool lacks_tasks(const struct trace_info *info)
{
	return info->format == FORMAT_TEXT && (info->content & (TRACE_HAS_CPU | TRACE_HAS_TASK |
								TRACE_EXITS_ONLY)) == TRACE_HAS_CPU;
}

int graph_feed(struct graph *graph, const struct event *events, size_t count)
{
	struct builder *builder = &graph->builder;
	int err;

	if (!graph->migration && lacks_tasks(builder->info)) {
		graph->migration = migration_new(builder);
		if (!graph->migration)
			return -ENOMEM;
	}
	if (builder->queue.chooser)
		chooser_note_start(builder->queue.chooser, events, count);
	if (count && events[count - 1].flags & EVENT_HAS_TIME)
		builder->sleeps.last_ns = events[count - 1].time_ns;
	if (graph->migration)
		err = feed_unnamed(graph, events, count);
	else
		err = feed(graph, events, events + count);
	if (err)
		return err;
	return advance(builder);
}

int graph_finish(struct graph *graph)
{
	struct builder *builder = &graph->builder;
	const struct depth_limit *limit = &builder->queue.depth_limit;
	int err = feed_backlog(graph, true);

	if (err)
		return err;
	if (limit->is_limit) {
		builder->stats.nr_at_limit = limit->nr_calls;
		builder->stats.limit_frames = limit->frames;
		builder->stats.limit_is_sure = limit->is_sure;
	}
	builder->stats.nr_lost += builder->info->nr_unmarked_lost;
	if (builder->info->losses_counted)
		builder->stats.nr_uncounted_losses = 0;
	err = sleeps_end_all(builder, builder->sleeps.last_ns);
	if (!err)
		err = schedule_end_all(builder);
	if (!err && builder->queue.chooser)
		err = chooser_finish(builder->queue.chooser);
	if (err)
		return err;
	return advance(builder);
}

bool graph_has_enough(const struct graph *graph)
{
	const struct builder *builder = &graph->builder;

	return builder->sink->has_enough ||
	       (builder->queue.chooser && chooser_is_done(builder->queue.chooser));
}

const struct graph_stats *graph_get_stats(const struct graph *graph)
{
	return &graph->builder.stats;
}

size_t graph_nr_tasks(const struct graph *graph)
{
	return graph->builder.tasks.count;
}

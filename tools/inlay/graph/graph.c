// SPDX-License-Identifier: GPL-2.0-only
/* Hands each event to the code for its kind, and bounds how much is held. */
#include "graph/build/builder.h"

#include <errno.h>
#include <sys/types.h>

#include "graph/build/backlog.h"
#include "trace/limits.h"
#include "util/log.h"

/* Held calls go to the sink once a stream has been idle this often: in less than a second. */
#define MAX_IDLE_PERIODS 2
/* Past this many bytes of waiting events, a task is chosen by what has been read. */
#define MAX_BACKLOG_SIZE (32 << 20)

struct graph {
	struct builder builder;
	uint64_t idle_serials[MAX_IDLE_PERIODS]; /* the latest first */
	struct backlog backlog;
	size_t retry_count;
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
	builder->exits_only = info->content & TRACE_EXITS_ONLY;
	targets_init(&builder->targets, config->selection);
	err = holds_init(&builder->holds, config, info, symbols, sink, &builder->stats);
	if (err)
		return err;
	*ret = take(graph);
	return 0;
}

static int abandon_task(struct task_state *task, void *context)
{
	holds_abandon(context, task);
	return 0;
}

void graph_free(struct graph *graph)
{
	struct builder *builder;

	if (!graph)
		return;
	builder = &graph->builder;
	if (builder->sink->wants_evidence)
		tasks_for_each(&builder->tasks, abandon_task, &builder->holds);
	backlog_clear(&graph->backlog);
	migration_free(builder->migration);
	tasks_clear(&builder->tasks);
	holds_clear(&builder->holds);
	targets_clear(&builder->targets);
	traits_clear(&builder->traits);
	annotations_clear(&builder->annotations);
	free(builder->cpus);
	free(graph);
}

const char *place_unit(const struct trace_info *info)
{
	return info->format == FORMAT_TEXT ? "line" : "byte";
}

int builder_past_limit(const struct builder *builder, const struct event *event, const char *what,
		       int limit)
{
	return log_fail(-E2BIG,
			"%s: %s %llu: past the limit of %d %s\n"
			"no kernel writes that, so the trace is damaged: use the part before it",
			builder->info->name, place_unit(builder->info),
			(unsigned long long)event->place, limit, what);
}

static int feed_annotation(struct builder *builder, const struct event *event)
{
	struct task_state *task;
	int err = builder_task_of(builder, event, &task);

	if (err)
		return err;
	err = annotations_follow(&builder->annotations, task, event);
	return err == -E2BIG ?
		       builder_past_limit(builder, event, "levels in a stack", MAX_STACK_DEPTH) :
		       err;
}

static int feed_text(struct builder *builder, const struct event *event)
{
	struct record record = { .serial = builder->serial, .event = *event };
	struct sink *sink = builder->sink;

	return sink->wants_evidence && sink->text ? sink->text(sink, NULL, &record, 0) : 0;
}

static int feed_loss(struct builder *builder, const struct event *event)
{
	int err;

	builder->stats.nr_lost += event->nr_lost;
	builder->stats.nr_uncounted_losses += !event->nr_lost;
	err = schedule_loss(builder, event);
	/* In text, the line that says so comes next. */
	return err || builder->info->format == FORMAT_TEXT ? err : feed_text(builder, event);
}

/* Tells the sink how far it can print, and gives up the oldest holds if it has too much waiting. */
static int advance(struct builder *builder)
{
	struct sink *sink = builder->sink;

	while (sink->advance) {
		struct hold *oldest = holds_oldest(&builder->holds);
		int ret = sink->advance(sink, oldest ? oldest->serial : builder->serial + 1);

		if (ret <= 0 || !oldest)
			return min(ret, 0);
		ret = holds_release(&builder->holds, oldest->task);
		if (ret)
			return ret;
	}
	return 0;
}

static int feed_idle(struct graph *graph)
{
	struct builder *builder = &graph->builder;
	uint64_t overdue = graph->idle_serials[MAX_IDLE_PERIODS - 1];
	struct hold *oldest;
	int err = 0;

	if (!builder->sink->idle)
		return 0;
	for (int i = MAX_IDLE_PERIODS - 1; i > 0; i--)
		graph->idle_serials[i] = graph->idle_serials[i - 1];
	graph->idle_serials[0] = builder->serial;

	while (!err && (oldest = holds_oldest(&builder->holds)) && oldest->serial < overdue)
		err = holds_release(&builder->holds, oldest->task);
	return err ?: advance(builder) ?: builder->sink->idle(builder->sink);
}

static int feed_other(struct graph *graph, const struct event *event)
{
	struct builder *builder = &graph->builder;

	switch (event->type) {
	case EVENT_FRAME_OPEN:
	case EVENT_FRAME_CLOSE:
		return feed_annotation(builder, event);
	case EVENT_COMMENT:
	case EVENT_TRACEPOINT:
		return builder->sink->wants_evidence ? build_comment(builder, event) : 0;
	case EVENT_TEXT:
		return feed_text(builder, event);
	case EVENT_LOST:
		return feed_loss(builder, event);
	case EVENT_GAP:
		return schedule_gap(builder, event);
	case EVENT_OMITTED:
		builder->stats.nr_omissions++;
		return schedule_end_all(builder);
	case EVENT_SWITCH:
		return schedule_switch(builder, event);
	case EVENT_TASK_NEW:
		return targets_follow(&builder->targets, event) ?:
								  schedule_end_task(builder, event);
	case EVENT_TASK_END:
		return schedule_end_task(builder, event);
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
	for (size_t i = 0; i < count; i++) {
		const struct event *placed;
		int err = migration_place(graph->builder.migration, events + i, events + count, now,
					  &placed);

		if (err == -EAGAIN)
			return i;
		if (!err)
			err = feed(graph, placed, placed + 1);
		if (err)
			return err;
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

	if (!builder->migration && lacks_tasks(builder->info)) {
		builder->migration = migration_new(builder);
		if (!builder->migration)
			return -ENOMEM;
	}
	if (builder->migration)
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
	const struct depth_limit *limit = &builder->holds.depth_limit;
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
	return schedule_end_all(builder) ?: advance(builder);
}

const struct graph_stats *graph_get_stats(const struct graph *graph)
{
	return &graph->builder.stats;
}

size_t graph_nr_tasks(const struct graph *graph)
{
	return graph->builder.tasks.count;
}

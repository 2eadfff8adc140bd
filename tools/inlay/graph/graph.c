// SPDX-License-Identifier: GPL-2.0-only
/* Hands each event to the code for its kind, and bounds how much is held. */
#include "graph/build/builder.h"

#include "trace/limits.h"
#include "util/log.h"

/* Held calls go to the sink once a stream has been idle this often: in less than a second. */
#define MAX_IDLE_PERIODS 2

struct graph {
	struct builder builder;
	uint64_t idle_serials[MAX_IDLE_PERIODS]; /* the latest first */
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

int graph_feed(struct graph *graph, const struct event *events, size_t count)
{
	struct builder *builder = &graph->builder;

	for (const struct event *event = events, *end = events + count; event < end;) {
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
	return advance(builder);
}

int graph_finish(struct graph *graph)
{
	struct builder *builder = &graph->builder;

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

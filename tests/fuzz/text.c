// SPDX-License-Identifier: GPL-2.0-only
/*
 * Text traces, and the graph behind them. Every line must come through once, each call must be
 * what its line says, every frame that opens must close, and a second pass must be like the first.
 */
#include "fuzz/fuzz.h"
#include "graph/graph.h"
#include "input/source.h"
#include "input/text/parse.h"
#include "trace/limits.h"

static void check_spans(const struct event_line *line)
{
	const struct span spans[] = { line->duration, line->indent, line->head, line->retaddr,
				      line->retval };
	uint32_t end = 0;

	for (size_t i = 0; i < ARRAY_SIZE(spans); i++) {
		require(spans[i].start <= spans[i].end && spans[i].end <= line->len);
		require(spans[i].start == spans[i].end || spans[i].start >= end);
		end = max(end, spans[i].end);
	}
}

/* Most calls are read by comparing bytes: the parser must agree. */
static void check_call(const struct event *event)
{
	const char *text = event->line->data;
	struct text_line line;

	text_line_parse((struct slice){ text, text + event->line->len }, &line);
	require(event->type == line.body.kind);
	require(event->depth == line.depth || event->depth == DEPTH_UNKNOWN);
	require(event->cpu == line.cpu);
	require(event->time_ns == line.time_ns);
	require(event->duration_ns == line.duration_ns);
	require(event->retval == line.body.retval);
	require((event->flags | EVENT_HARDIRQ) == (line.body.flags | EVENT_HARDIRQ));
	require(!(line.columns & COLUMN_TASK) || event->pid == line.task.pid);
	require(event->line->head.end == line.body.head.end - text);
	require(event->func ? slice_starts(line.body.function, event->func->name) :
			      event->type == EVENT_EXIT && slice_empty(line.body.function));
	require(!event->site || event->site->offset == line.body.site.offset);
}

static void check_event(const struct event *event, uint64_t *nr_lines)
{
	require(event->cpu < MAX_CPUS);
	require(event->depth >= DEPTH_UNKNOWN && event->depth < MAX_STACK_DEPTH);
	require(!event->line == (event->type > EVENT_TEXT));
	if (!event->line || (event->type != EVENT_TEXT && (event->flags & EVENT_JOINED)))
		return;
	++*nr_lines;
	for (uint32_t i = 0; i < event->line->len; i++)
		*nr_lines += event->line->data[i] == '\n';
	require(event->place == *nr_lines);
	check_spans(event->line);
	if (event->type <= EVENT_LEAF)
		check_call(event);
}

struct checking_sink {
	struct sink sink;
	size_t nr_open;
};

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	require(task->comm && frame->function->name);
	container_of(sink, struct checking_sink, sink)->nr_open++;
	return 0;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	require(container_of(sink, struct checking_sink, sink)->nr_open--);
	return 0;
}

static uint64_t count_events(struct source *source)
{
	const struct event *events;
	uint64_t nr_events = 0;
	int count;

	while ((count = source_read(source, &events)) > 0)
		nr_events += count;
	return nr_events;
}

static void read_through_graph(struct source *source, bool wants_records)
{
	struct checking_sink checking = {
		.sink = { open_frame, close_frame, .wants_records = wants_records },
	};
	const struct selection everything = {};
	const struct strlist nothing = {};
	const struct graph_config config = { .selection = &everything, .hide = &nothing };
	struct graph *graph __cleanup(graph_release) = NULL;
	const struct event *events;
	uint64_t nr_lines = 0, nr_events = 0;
	int count;

	if (graph_new(&config, &source->info, NULL, &checking.sink, &graph))
		return;
	while ((count = source_read(source, &events)) > 0) {
		for (int i = 0; i < count; i++)
			check_event(&events[i], &nr_lines);
		if (graph_feed(graph, events, count))
			return;
		nr_events += count;
	}
	if (!count && !graph_finish(graph))
		require(!checking.nr_open);
	require(!source_rewind(source) && count_events(source) == nr_events);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct source_config config = { .keep_lines = true, .strict = size % 8 == 0 };
	struct source *source __cleanup(source_release) = NULL;

	if (!source_open(fuzz_begin(data, size), &config, &source) &&
	    source->info.format == FORMAT_TEXT)
		read_through_graph(source, size % 2);
	return 0;
}

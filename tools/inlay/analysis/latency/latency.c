// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/latency/latency.h"

#include <errno.h>

#include "trace/pattern.h"

static int matches(struct latency *latency, const struct function *function)
{
	static bool answers[] = { false, true };
	bool *answer = map_get(&latency->matches, map_key(function), 0);

	if (answer)
		return *answer;
	answer = &answers[any_pattern_matches(&latency->patterns, function->name,
					      function->module) ||
			  any_pattern_matches(&latency->patterns, function->source_name,
					      function->module)];
	if (map_put(&latency->matches, map_key(function), 0, answer))
		return -ENOMEM;
	return *answer;
}

/* Where the compiler has split f, f.part.0 under f is the rest of the same call. */
static bool continues_its_caller(const struct traced_call *call)
{
	return call->caller && call->caller != call->function &&
	       call->caller->source_name == call->function->source_name &&
	       strstr(call->function->name, ".part.");
}

int latency_counts(struct latency *latency, const struct frame *frame)
{
	int match = matches(latency, frame->function);

	if (match <= 0)
		return match;
	return frame->kind == FRAME_TRACED && !(frame->flags & FRAME_NO_EXIT);
}

static struct sink *next_of(struct sink *sink)
{
	return container_of(sink, struct latency, sink)->next;
}

static int latency_open(struct sink *sink, struct task *task, struct frame *frame,
			const struct frame_records *records)
{
	struct sink *next = next_of(sink);

	return next ? next->open(next, task, frame, records) : 0;
}

static int latency_leave(struct sink *sink, struct task *task, const struct traced_call *call)
{
	struct latency *latency = container_of(sink, struct latency, sink);
	int match = call->selected ? matches(latency, call->function) : 0;

	if (match <= 0)
		return match;
	if (!call->timed) {
		latency->nr_unfinished++;
		return 0;
	}
	match = continues_its_caller(call) ? matches(latency, call->caller) : 0;
	if (!match)
		histogram_add(&latency->histogram, call->total_ns);
	return min(match, 0);
}

static int latency_close(struct sink *sink, struct task *task, struct frame *frame,
			 const struct frame_records *records)
{
	struct latency *latency = container_of(sink, struct latency, sink);
	int match = frame->kind == FRAME_INLINE ? matches(latency, frame->function) : 0;

	if (match < 0)
		return match;
	latency->nr_inlined += match;
	return latency->next ? latency->next->close(latency->next, task, frame, records) : 0;
}

static int latency_text(struct sink *sink, struct task *task, const struct record *record,
			int indent)
{
	return next_of(sink)->text(next_of(sink), task, record, indent);
}

struct sink *latency_sink(struct latency *latency, struct sink *next)
{
	latency->next = next;
	latency->sink = (struct sink){
		.open = latency_open,
		.close = latency_close,
		.leave = latency_leave,
		.wants_records = next && next->wants_records,
		.text = latency_text,
	};
	return &latency->sink;
}

void latency_clear(struct latency *latency)
{
	strlist_clear(&latency->patterns);
	histogram_clear(&latency->histogram);
	map_clear(&latency->matches);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff_outline.h"

#include "input/stacks/folded.h"
#include "util/containers/hash.h"

/* The hashes are summed, so that sorting the lines makes no other run. */
static int add_stack(const struct folded_stack *stack, void *data)
{
	struct outline *outline = data;
	uint64_t hash = hash_bytes(&stack->count, sizeof(stack->count));

	for (size_t i = 0; i < stack->nr_frames; i++)
		hash = hash_pair(hash, map_key(stack->frames[i].function) + stack->frames[i].mark);
	outline->fingerprint += hash;
	outline->lacks_newline = stack->lacks_newline;
	return 0;
}

static void add_call(struct outline *outline, const struct event *event)
{
	const uint64_t fields[] = {
		outline->fingerprint,
		event->cpu,
		(uint32_t)event->pid,
		event->flags & EVENT_HAS_TIME ? event->time_ns : 0,
		event->flags & EVENT_HAS_DURATION ? event->duration_ns : 0,
		event->func ? map_key(event->func->name) : 0,
	};

	outline->fingerprint = hash_bytes(fields, sizeof(fields));
	outline->nr_calls += event->type != EVENT_EXIT;
	if (event->type != EVENT_ENTRY && event->depth <= 0)
		outline->ending = NULL;
	else if (event->type != EVENT_EXIT && event->func)
		outline->ending = event->func->name;
}

static int read_calls(struct source *source, struct outline *outline)
{
	const struct event *events;
	unsigned int flags = 0;
	int count;

	while ((count = source_read(source, &events)) > 0) {
		for (const struct event *at = events; at < events + count; at++) {
			if (at->type != EVENT_ENTRY && at->type != EVENT_EXIT &&
			    at->type != EVENT_LEAF)
				continue;
			add_call(outline, at);
			flags |= at->flags;
		}
	}
	/* Without a clock, two runs may well be alike. */
	if (!(flags & (EVENT_HAS_TIME | EVENT_HAS_DURATION)))
		outline->fingerprint = 0;
	return count;
}

int outline_read(struct source *source, bool counts_calls, struct outline *ret)
{
	int err;

	*ret = (struct outline){};
	if (source->info.format != FORMAT_FOLDED)
		return read_calls(source, ret);
	err = folded_read(source, add_stack, ret);
	if (counts_calls)
		ret->fingerprint = 0;
	return err;
}

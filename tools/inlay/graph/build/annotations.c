// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/annotations.h"

#include <errno.h>

#include "graph/passes/link.h"
#include "trace/limits.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"

struct annotation {
	const struct chain *chain;
	int indent; /* of its line */
	int depth; /* the kernel's, of the calls directly in it */
};

struct open_frames {
	struct annotation *items;
	size_t count, capacity;
	const struct chain *last_closed;
};

static struct open_frames *find(const struct annotations *annotations, const void *task)
{
	return map_get(&annotations->open, map_key(task), 0);
}

static const struct annotation *innermost(const struct open_frames *frames)
{
	return frames && frames->count ? &frames->items[frames->count - 1] : NULL;
}

/* A line ends every frame that is not to the left of it, even if the closing line is gone. */
static void close_from(struct open_frames *frames, int indent)
{
	while (innermost(frames) && innermost(frames)->indent >= indent)
		frames->last_closed = frames->items[--frames->count].chain;
}

static int kernel_depth(const struct open_frames *frames, int indent)
{
	const struct annotation *around = innermost(frames);

	if (indent == DEPTH_UNKNOWN || !around)
		return indent;
	return max(indent - (around->indent + 1 - around->depth), 0);
}

static const struct chain *chain_at(const struct open_frames *frames, int depth)
{
	const struct annotation *around = innermost(frames);

	return around && around->depth == depth ? around->chain : NULL;
}

static const struct function *function_of(const struct func_ref *func)
{
	return function_get(&(struct function){ .name = func->name, .module = func->module });
}

static int open_frame(struct open_frames *frames, const struct event *event)
{
	struct annotation opened = { .indent = event->depth };
	struct chain key = { .function = function_of(event->func) };

	if (event->flags & EVENT_JOINED && innermost(frames)) {
		opened.depth = innermost(frames)->depth;
	} else {
		close_from(frames, event->depth);
		opened.depth = kernel_depth(frames, event->depth);
	}
	key.outer = chain_at(frames, opened.depth);
	key.kind = event->flags & EVENT_UNTRACED ? FRAME_UNTRACED : FRAME_INLINE;
	key.flags = event->flags & EVENT_INFERRED ? FRAME_INFERRED : 0;
	if (chain_length(key.outer) >= MAX_STACK_DEPTH)
		return -E2BIG;

	opened.chain = key.function ? chain_get(&key) : NULL;
	/* The same name twice in a row is two copies, and must stay two frames. */
	if (opened.chain && opened.chain == frames->last_closed) {
		key.instance = key.function;
		opened.chain = chain_get(&key);
	}
	if (!opened.chain || array_reserve(&frames->items, &frames->capacity, frames->count + 1))
		return -ENOMEM;
	frames->items[frames->count++] = opened;
	return 0;
}

int annotations_follow(struct annotations *annotations, const void *task, const struct event *event)
{
	struct open_frames *frames = find(annotations, task);

	if (event->depth == DEPTH_UNKNOWN)
		return 0;
	if (event->type == EVENT_FRAME_CLOSE) {
		const struct annotation *last = innermost(frames);

		/* After a loss, a task's frames may close among the lines of another task. */
		if (last && last->indent == event->depth && !(event->flags & EVENT_JOINED))
			close_from(frames, event->depth);
		return 0;
	}
	if (!frames) {
		frames = calloc(1, sizeof(*frames));
		if (!frames || map_put(&annotations->open, map_key(task), 0, frames)) {
			free(frames);
			return -ENOMEM;
		}
	}
	return open_frame(frames, event);
}

int annotations_depth(struct annotations *annotations, const void *task, const struct event *event)
{
	struct open_frames *frames = find(annotations, task);

	if (frames && event->type != EVENT_COMMENT && event->depth != DEPTH_UNKNOWN)
		close_from(frames, event->depth);
	return kernel_depth(frames, event->depth);
}

static int add_chain(struct link *link, const struct chain *chain, const struct call *parent)
{
	const struct chain *outermost = NULL;
	const struct function *caller;

	link->chain = link->lone_chain = chain;
	for (const struct chain *frame = chain; frame; frame = frame->outer) {
		link->flags |= frame->kind == FRAME_INLINE ? LINK_UNDER_INLINED : 0;
		link->flags |= frame->flags & FRAME_INFERRED ? LINK_INFERRED : 0;
		outermost = frame;
	}
	if (!parent || !outermost || outermost->kind == FRAME_UNTRACED)
		return 0;
	caller = function_of(parent->func);
	return caller ? link_add_parent(link, caller) : -ENOMEM;
}

int annotations_link(struct annotations *annotations, const void *task, struct call *call)
{
	const struct chain *chain = chain_at(find(annotations, task), call->depth);
	const struct call *parent = call->parent;
	uint64_t pair = (uint64_t)intern_id(call->func) << 32 |
			(parent ? intern_id(parent->func) + 1 : 0);
	struct link *link = map_get(&annotations->links, pair, map_key(chain));

	if (!link) {
		link = link_new(&annotations->arena, call->func, NULL);
		if (!link || add_chain(link, chain, parent) ||
		    map_put(&annotations->links, pair, map_key(chain), link))
			return -ENOMEM;
	}
	call->link = link;
	return 0;
}

bool annotations_any_open(const struct annotations *annotations, const void *task)
{
	return innermost(find(annotations, task));
}

static void free_frames(struct open_frames *frames)
{
	if (frames)
		free(frames->items);
	free(frames);
}

void annotations_forget(struct annotations *annotations, const void *task)
{
	free_frames(map_remove(&annotations->open, map_key(task), 0));
}

void annotations_clear(struct annotations *annotations)
{
	map_for_each(entry, &annotations->open)
		free_frames(entry->value);
	map_clear(&annotations->open);
	map_clear(&annotations->links);
	arena_clear(&annotations->arena);
}

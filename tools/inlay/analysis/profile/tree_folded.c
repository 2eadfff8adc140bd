// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/tree_folded.h"

#include <inttypes.h>
#include <math.h>

#include "input/stacks/folded.h"
#include "trace/limits.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* The sum of the counts is scaled up to this at most, which a double still holds exactly. */
#define MAX_SCALED 1e15
#define MAX_TOTAL 1e18

struct reader {
	struct tree *tree;
	const char *name;
	struct tree_node *last; /* of the line before */
	struct map marked; /* functions, by the plain function and the mark */
	double *counts; /* by node */
	size_t capacity;
	double total;
	bool no_inline, has_fractions, has_two_columns;
};

static const struct function *get_marked(struct reader *reader, const struct folded_frame *frame,
					 const char *module)
{
	const struct function *function = map_get(&reader->marked, map_key(frame->function),
						  frame->mark);
	struct function key;

	if (function)
		return function;
	key = *frame->function;
	key.module = intern(module);
	function = key.module ? function_get(&key) : NULL;
	if (!function ||
	    map_put(&reader->marked, map_key(frame->function), frame->mark, (void *)function))
		return NULL;
	return function;
}

static struct tree_node *add_frame(struct reader *reader, struct tree_node *parent,
				   const struct folded_frame *frame)
{
	const struct function *function = frame->function;
	enum frame_kind kind = FRAME_TRACED;

	switch (frame->mark) {
	case FOLDED_PLAIN:
		break;
	case FOLDED_INLINE:
		kind = FRAME_INLINE;
		break;
	case FOLDED_UNTRACED:
		kind = FRAME_UNTRACED;
		break;
	case FOLDED_KERNEL:
		function = get_marked(reader, frame, "kernel");
		break;
	case FOLDED_JIT:
		function = get_marked(reader, frame, "jit");
		break;
	case FOLDED_WAKER:
		function = get_marked(reader, frame, "waker");
		break;
	}
	return function ? tree_child(reader->tree, parent, function, kind) : NULL;
}

static bool is_added(const struct folded_frame *frame)
{
	return frame->mark == FOLDED_INLINE || frame->mark == FOLDED_UNTRACED;
}

/* As in a trace, added frames do not count. Nor do a root and an "[irq]". */
static bool is_too_deep(const struct folded_stack *stack)
{
	size_t levels = stack->nr_frames, limit = MAX_STACK_DEPTH + 2;

	for (size_t i = 0; i < stack->nr_frames && levels > limit; i++)
		levels -= is_added(&stack->frames[i]);
	return levels > limit;
}

static int add_stack(const struct folded_stack *stack, void *data)
{
	struct reader *reader = data;
	struct tree_node *node = reader->last;
	/* Where frames are left out, a node's depth is not its place in the line. */
	size_t nr_shared = reader->no_inline ? 0 : stack->nr_shared;

	if (is_too_deep(stack))
		return log_fail(-E2BIG,
				"%s:%" PRIu64 ": the stack is deeper than the limit of %d levels",
				reader->name, stack->line, MAX_STACK_DEPTH);
	for (size_t i = nr_shared; i < stack->nr_frames; i++)
		intern_prefetch_id(stack->frames[i].function);
	while (node->depth > nr_shared)
		node = node->parent;
	for (size_t i = node->depth; node && i < stack->nr_frames; i++) {
		/* The last frame stays if nothing else could hold the count. */
		bool needed = !node->depth && i + 1 == stack->nr_frames;

		if (!reader->no_inline || !is_added(&stack->frames[i]) || needed)
			node = add_frame(reader, node, &stack->frames[i]);
	}
	if (!node || array_reserve(&reader->counts, &reader->capacity, reader->tree->nr_nodes))
		return -ENOMEM;

	reader->last = node;
	reader->counts[node->id] += stack->count;
	reader->total += stack->count;
	reader->has_fractions |= stack->count != floor(stack->count);
	reader->has_two_columns |= stack->has_before;
	return 0;
}

static void store_counts(const struct reader *reader)
{
	struct tree *tree = reader->tree;
	double scale = 1;

	while (reader->has_fractions && scale < MAX_SCALED &&
	       reader->total * scale * 10 <= MAX_SCALED)
		scale *= 10;
	tree->scale = (int64_t)scale;
	for (size_t i = 1; i < tree->nr_nodes; i++)
		tree->nodes[i]->signed_self_ns = llround(reader->counts[i] * scale);
}

int tree_read_folded(struct tree *tree, struct source *source, bool no_inline)
{
	struct reader reader = {
		.tree = tree, .name = source->info.name, .last = tree->top, .no_inline = no_inline
	};
	int err = folded_read(source, add_stack, &reader);

	tree->config.weight = WEIGHT_SAMPLES;
	tree->config.root = ROOT_NONE;
	if (!err && reader.total > MAX_TOTAL)
		err = log_fail(-EOVERFLOW, "%s: the counts add up to more than %g: scale them down",
			       source->info.name, MAX_TOTAL);
	if (!err)
		store_counts(&reader);
	if (!err && reader.has_two_columns)
		log_warning("%s has two counts a line: using the second", source->info.name);
	map_clear(&reader.marked);
	free(reader.counts);
	return err;
}

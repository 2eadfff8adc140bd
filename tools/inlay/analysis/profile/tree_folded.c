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
/* Below this, the sum of the counts fits a signed 64-bit value. */
#define MAX_TOTAL 1e18

struct tree_reader {
	struct tree *tree;
	const char *name;
	struct tree_node *last; /* of the line before */
	double *counts; /* by node */
	size_t capacity;
	double total;
	bool no_inline, has_fractions, has_two_columns;
};

static struct tree_node *add_frame(struct tree *tree, struct tree_node *parent,
				   const struct folded_frame *frame)
{
	static const struct {
		enum frame_kind kind;
		const char *module;
	} marks[] = {
		[FOLDED_PLAIN] = { FRAME_TRACED },
		[FOLDED_INLINE] = { FRAME_INLINE },
		[FOLDED_UNTRACED] = { FRAME_UNTRACED },
		[FOLDED_KERNEL] = { FRAME_TRACED, "kernel" },
		[FOLDED_JIT] = { FRAME_TRACED, "jit" },
		[FOLDED_WAKER] = { FRAME_TRACED, "waker" },
	};
	const struct function *function = frame->function;

	if (marks[frame->mark].module) {
		struct function key = *function;

		key.module = intern(marks[frame->mark].module);
		function = key.module ? function_get(&key) : NULL;
	}
	return function ? tree_child(tree, parent, function, marks[frame->mark].kind, NULL) : NULL;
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
	struct tree_reader *reader = data;
	struct tree_node *node = reader->last;
	/* Where frames are left out, a node's depth is not its place in the line. */
	size_t nr_shared = reader->no_inline ? 0 : stack->nr_shared;

	if (is_too_deep(stack))
		return log_fail(-E2BIG,
				"%s:%" PRIu64 ": the stack is deeper than the limit of %d levels",
				reader->name, stack->line, MAX_STACK_DEPTH);
	while (node->depth > nr_shared)
		node = node->parent;
	for (size_t i = node->depth; node && i < stack->nr_frames; i++) {
		/* The last frame stays if nothing else could hold the count. */
		bool needed = !node->depth && i + 1 == stack->nr_frames;

		if (!reader->no_inline || !is_added(&stack->frames[i]) || needed)
			node = add_frame(reader->tree, node, &stack->frames[i]);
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

/* Values are integers, so fractions are kept by the largest power of ten that the total allows. */
static void store_counts(const struct tree_reader *reader)
{
	struct tree *tree = reader->tree;
	double scale = 1;

	while (reader->has_fractions && scale < MAX_SCALED &&
	       reader->total * scale * 10 <= MAX_SCALED)
		scale *= 10;
	tree->scale = (int64_t)scale;
	for (size_t i = 1; i < tree->nr_nodes; i++)
		tree->nodes[i]->values->self = llround(reader->counts[i] * scale);
}

static void reader_clear(struct tree_reader *reader)
{
	tree_free(reader->tree);
	free(reader->counts);
}

int tree_read_folded(struct source *source, bool no_inline, struct tree **ret)
{
	const struct metric_set samples = { .items = { METRIC_SAMPLES }, .count = 1 };
	struct tree_reader reader __cleanup(reader_clear) = { .name = source->info.name,
							      .no_inline = no_inline };
	int err;

	if (tree_new(&(struct tree_config){ .root = ROOT_NONE }, &samples, &reader.tree))
		return -ENOMEM;
	reader.last = reader.tree->top;
	err = folded_read(source, add_stack, &reader);
	if (err)
		return err;
	if (reader.total > MAX_TOTAL)
		return log_fail(-EOVERFLOW,
				"%s: the counts add up to more than %g: scale them down",
				reader.name, MAX_TOTAL);
	if (reader.has_two_columns)
		log_warning("%s has two counts a line: using the second", reader.name);
	store_counts(&reader);
	err = tree_finish(reader.tree);
	if (err)
		return err;
	*ret = take(reader.tree);
	return 0;
}

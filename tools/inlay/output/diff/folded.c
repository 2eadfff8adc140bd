// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as folded stacks with two counts, base then new. */
#include <errno.h>
#include <math.h>

#include "output/diff/diff.h"
#include "output/export/folded.h"

struct line {
	const char *stack;
	double counts[NR_SIDES];
};

struct lines {
	struct line *items;
	size_t count, capacity;
	struct arena arena;
};

static void lines_clear(struct lines *lines)
{
	free(lines->items);
	arena_clear(&lines->arena);
}

/* The format has no negative counts. A tree takes each deficit from the stack's relatives. */
static int clamp_side(const struct comparison *comparison, enum side_id side, struct line *lines)
{
	const struct match *match = &comparison->match;
	double resolution = comparison->experiment.resolution;
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree_node **copies __cleanup(memory_release) = calloc(match->nr_nodes,
								     sizeof(*copies));

	if (!copies || tree_new(&(struct tree_config){}, &tree))
		return -ENOMEM;
	copies[0] = tree->top;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		copies[i] = tree_child(tree, copies[node->parent->id], node->identity->function,
				       node->owner == node ? FRAME_TRACED : FRAME_INLINE);
		if (!copies[i])
			return -ENOMEM;
		copies[i]->signed_self_ns = llround(comparison->stacks[i].self[side] / resolution);
	}
	if (tree_finish(tree))
		return -EOVERFLOW;
	for (size_t i = 0; i < match->nr_nodes; i++)
		lines[i].counts[side] = (double)copies[i]->self_ns * resolution;
	return 0;
}

static int add_result(struct lines *lines, const struct result *result)
{
	const struct match *match = &result->comparison.match;
	struct writer stack __cleanup(writer_clear) = {};
	size_t *ends __cleanup(memory_release) = calloc(match->nr_nodes, sizeof(*ends));
	struct line *own;

	if (!ends || array_reserve(&lines->items, &lines->capacity, lines->count + match->nr_nodes))
		return -ENOMEM;
	own = lines->items + lines->count;
	for_each_side(side) {
		int err = clamp_side(&result->comparison, side, own);

		if (err)
			return err;
	}

	if (result->name)
		folded_write_name(&stack, result->name, FRAME_MARKER);
	ends[0] = stack.len;
	for (size_t i = 1; i < match->nr_nodes; i++) {
		const struct match_node *node = match->nodes[i];

		stack.len = ends[node->parent->id];
		writer_str(&stack, stack.len ? ";" : "");
		folded_write_name(&stack, node->identity->function->name, match_node_kind(node));
		ends[i] = stack.len;
		if (!own[i].counts[SIDE_BASE] && !own[i].counts[SIDE_NEW])
			continue;
		own[i].stack = writer_string(&stack) ?
				       arena_copy(&lines->arena, stack.data, stack.len + 1) :
				       NULL;
		if (!own[i].stack)
			return -ENOMEM;
		lines->items[lines->count++] = own[i];
	}
	return 0;
}

static int order_lines(const void *left, const void *right)
{
	return strcmp(((const struct line *)left)->stack, ((const struct line *)right)->stack);
}

int diff_write_folded(struct writer *out, const struct diff_report *report)
{
	struct lines lines __cleanup(lines_clear) = {};

	for (size_t i = 0; i < report->count; i++) {
		int err = report->results[i].refusal ? 0 : add_result(&lines, &report->results[i]);

		if (err)
			return err;
	}
	array_sort(lines.items, lines.count, sizeof(*lines.items), order_lines);

	for (size_t i = 0; i < lines.count; i++) {
		struct line *line = &lines.items[i];
		/* Static functions of one name read the same. */
		bool goes_on = i + 1 < lines.count && !order_lines(line, line + 1);

		writer_str(out, goes_on ? "" : line->stack);
		for_each_side(side) {
			double count = line->counts[side];

			if (goes_on)
				line[1].counts[side] += count;
			else
				writer_printf(out, " %.*f",
					      fabs(count - round(count)) < 5e-4 ? 0 : 3, count);
		}
		writer_str(out, goes_on ? "" : "\n");
	}
	return 0;
}

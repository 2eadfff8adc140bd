// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/collect.h"

#include <errno.h>

#include "analysis/profile/host.h"
#include "util/containers/intern.h"
#include "util/stats.h"

/* Fewer calls than this say little about their own scatter. */
#define ENOUGH_CALLS 5

struct notes {
	const struct symbol *symbol;
	double squares; /* of the self times */
};

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct evidence *evidence)
{
	struct tree *tree = container_of(sink, struct collector, sink)->tree;
	int err = tree->sink.open(&tree->sink, task, frame, evidence);
	struct tree_node *node = frame->cookie;
	struct notes *notes;

	if (err || frame->kind != FRAME_TRACED || likely(node->data))
		return err;
	notes = arena_alloc(&tree->arena, sizeof(*notes));
	if (!notes)
		return -ENOMEM;
	notes->symbol = evidence ? evidence->symbol : NULL;
	node->data = notes;
	return 0;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct evidence *evidence)
{
	struct tree *tree = container_of(sink, struct collector, sink)->tree;
	const struct tree_node *node = frame->cookie;
	struct notes *notes = node->data;

	if (notes)
		notes->squares += (double)frame->self_ns * (double)frame->self_ns;
	return tree->sink.close(&tree->sink, task, frame, evidence);
}

void collector_init(struct collector *collector, struct tree *tree)
{
	*collector = (struct collector){
		.sink = { .open = open_frame, .close = close_frame, .wants_evidence = true },
		.tree = tree,
	};
}

static double variance_of_one_call(const struct tree_node *node)
{
	const struct notes *notes = node->data;
	double sum = (double)node->signed_self_ns, calls = (double)node->calls;

	if (!notes || node->calls < 2)
		return 0;
	return max(0.0, (notes->squares - sum * sum / calls) / (calls - 1));
}

/* No stack is taken to be steadier than the usual one, however well its few calls agree. */
static int find_usual_variance(const struct tree *tree, double *ret)
{
	double *variances __cleanup(memory_release) = calloc(tree->nr_nodes, sizeof(*variances));
	size_t count = 0;

	if (!variances)
		return -ENOMEM;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		if (tree->nodes[i]->data && tree->nodes[i]->calls >= ENOUGH_CALLS)
			variances[count++] = variance_of_one_call(tree->nodes[i]);
	}
	*ret = count ? stats_median(variances, count) : 0;
	return 0;
}

/* What a recording stored is freed with that recording, long before the sides are compared. */
static int keep_code(struct diff_side *side, const struct function *function,
		     const struct code_details *details)
{
	struct code_details *copy = arena_copy(&side->arena, details, sizeof(*details));
	const struct function **inlined = arena_alloc(&side->arena,
						      details->nr_inlined * sizeof(*inlined));

	if (!copy || !inlined)
		return -ENOMEM;
	for (size_t i = 0; i < details->nr_inlined; i++)
		inlined[i] = details->inlined[i];
	copy->inlined = inlined;
	copy->producer = details->producer ? intern(details->producer) : NULL;
	if (details->producer && !copy->producer)
		return -ENOMEM;
	return map_put(&side->code, map_key(function), 0, copy);
}

struct host_search {
	struct diff_side *side;
	struct symbols *symbols;
};

static int add_host(const struct function *inlined, const struct symbol *host, void *context)
{
	const struct host_search *search = context;
	const struct code_details *details;
	int err;

	if (map_get(&search->side->code, map_key(host->function), 0))
		return 0;
	err = symbols_details(search->symbols, host, &details);
	return err < 0 ? err : keep_code(search->side, host->function, details);
}

/*
 * With -G, a stack may start at an inlined function, and not name the code that holds it. Where the
 * other side calls that function, only this code shows that it is no new one.
 */
static int add_hosts_of_roots(struct diff_side *side, const struct tree *tree,
			      struct symbols *symbols)
{
	struct map searched __cleanup(map_clear) = {};
	int err = 0;

	for (size_t i = 1; i < tree->nr_nodes && !err; i++) {
		const struct tree_node *node = tree->nodes[i];
		const char *name = node->function->name;

		if (node->kind != FRAME_INLINE || tree_is_frame(node->parent) ||
		    map_get(&searched, map_key(name), 0))
			continue;
		err = map_put(&searched, map_key(name), 0, side) ?:
			      symbols_list_inlined(symbols, name, add_host,
						   &(struct host_search){ side, symbols });
	}
	return err;
}

static int add_code(struct diff_side *side, const struct tree_node *node, struct symbols *symbols)
{
	const struct function *function = node->function;
	const struct notes *notes = node->data;
	const struct symbol *symbol = notes ? notes->symbol : NULL;
	const struct code_details *details;
	int err;

	if (node->kind == FRAME_INLINE || node->kind == FRAME_MARKER ||
	    map_get(&side->code, map_key(function), 0))
		return 0;

	if (!notes) {
		const struct func_ref *func = func_ref_get(
			&(struct func_ref){ .name = function->name, .module = function->module });

		err = func ? symbols_find(symbols, func, NULL, &symbol) : -ENOMEM;
		if (err < 0)
			return err;
	}
	if (!symbol)
		return 0;
	err = symbols_details(symbols, symbol, &details);
	return err < 0 ? err : keep_code(side, function, details);
}

int collect_run(struct diff_side *side, struct run *run, const struct tree *tree,
		struct symbols *symbols)
{
	double usual_variance;
	int err = find_usual_variance(tree, &usual_variance);

	if (err)
		return err;
	run->stacks = calloc(tree->nr_nodes, sizeof(*run->stacks));
	if (!run->stacks)
		return -ENOMEM;
	run->nr_stacks = tree->nr_nodes;

	for (size_t i = 0; i < tree->nr_nodes && !err; i++) {
		const struct tree_node *node = tree->nodes[i];
		struct run_stack *stack = &run->stacks[i];

		stack->function = node->function;
		stack->parent = node->parent ? node->parent->id : 0;
		stack->kind = node->kind;
		stack->self = (double)node->signed_self_ns / (double)tree->scale;
		if (tree->config.weight == WEIGHT_SAMPLES) {
			/* Samples fall at random: the variance of their count is the count. */
			stack->variance = stack->self;
		} else if (node->kind == FRAME_TRACED) {
			stack->calls = (double)node->calls;
			stack->variance = stack->calls *
					  max(variance_of_one_call(node), usual_variance);
		}
		if (symbols)
			err = add_code(side, node, symbols);
	}
	/* The search reads all debug info, so once has to do. */
	if (!err && symbols && run == side->runs)
		err = add_hosts_of_roots(side, tree, symbols);
	return err;
}

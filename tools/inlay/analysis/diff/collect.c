// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/collect.h"

#include <errno.h>
#include <math.h>

#include "analysis/diff/identity.h"
#include "analysis/profile/tree_samples.h"
#include "util/containers/intern.h"
#include "util/stats.h"

/* Fewer calls than this say little about their own scatter. */
#define ENOUGH_CALLS 5

/* The data of a traced function's node. */
struct call_notes {
	const struct symbol *symbol;
	double squares; /* of the self times */
};

static int note_call(void *arena, struct tree_node *node, const struct frame *frame,
		     const struct frame_records *records)
{
	struct call_notes *notes = node->data;

	if (frame->kind != FRAME_TRACED)
		return 0;
	if (!notes) {
		notes = node->data = arena_alloc(arena, sizeof(*notes));
		if (!notes)
			return -ENOMEM;
		notes->symbol = records ? records->symbol : NULL;
	}
	notes->squares += (double)frame->self_ns * (double)frame->self_ns;
	return 0;
}

void collect_observe(struct tree *tree)
{
	tree->observe = note_call;
	tree->observer = &tree->arena;
	tree->sink.wants_records = true;
}

static double variance_of_one_call(const struct tree_node *node)
{
	const struct call_notes *notes = node->data;
	double sum, calls = (double)node->nr_frames;

	if (!notes || calls < 2)
		return 0;
	sum = (double)node->values[TRACED_TIME].self;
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
		if (tree->nodes[i]->data && tree->nodes[i]->nr_frames >= ENOUGH_CALLS)
			variances[count++] = variance_of_one_call(tree->nodes[i]);
	}
	*ret = count ? stats_median(variances, count) : 0;
	return 0;
}

/* What a recording stored is freed with that recording, long before the sides are compared. */
static int keep_code(struct series *series, const struct function *function,
		     const struct code_details *details)
{
	struct code_details *copy = arena_copy(&series->arena, details, sizeof(*details));
	const struct function **inlined = arena_alloc(&series->arena,
						      details->nr_inlined * sizeof(*inlined));

	if (!copy || !inlined)
		return -ENOMEM;
	for (size_t i = 0; i < details->nr_inlined; i++)
		inlined[i] = details->inlined[i];
	copy->inlined = inlined;
	copy->producer = details->producer ? intern(details->producer) : NULL;
	if (details->producer && !copy->producer)
		return -ENOMEM;
	return map_put(&series->code, map_key(function), 0, copy);
}

struct host_search {
	struct series *series;
	struct symbols *symbols;
};

static int add_host(const struct function *inlined, const struct symbol *host, void *context)
{
	const struct host_search *search = context;
	const struct code_details *details;
	int err;

	if (map_get(&search->series->code, map_key(host->function), 0))
		return 0;
	err = symbols_details(search->symbols, host, &details);
	return err < 0 ? err : keep_code(search->series, host->function, details);
}

/*
 * With -G, a stack may start at an inlined function, and not name the code that holds it. Where the
 * other side calls that function, only this code shows that it is no new one.
 */
static int add_hosts_of_roots(struct series *series, const struct tree *tree,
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
		if (map_put(&searched, map_key(name), 0, series))
			return -ENOMEM;
		err = symbols_list_inlined(symbols, name, add_host,
					   &(struct host_search){ series, symbols });
	}
	return err;
}

static int add_code(struct series *series, const struct tree_node *node, struct symbols *symbols)
{
	const struct function *function = node->function;
	const struct call_notes *notes = node->data;
	const struct symbol *symbol = notes ? notes->symbol : node->symbol;
	const struct code_details *details;
	int err;

	if (node->kind == FRAME_INLINE || node->kind == FRAME_MARKER ||
	    map_get(&series->code, map_key(function), 0))
		return 0;

	if (!notes && !symbol) {
		const struct func_ref *func = func_ref_get(
			&(struct func_ref){ .name = function->name, .module = function->module });

		err = func ? symbols_find(symbols, func, NULL, &symbol) : -ENOMEM;
		if (err < 0)
			return err;
	}
	if (!symbol)
		return 0;
	err = symbols_details(symbols, symbol, &details);
	return err < 0 ? err : keep_code(series, function, details);
}

int collect_run(struct series *series, struct diff_run *run, const struct tree *tree,
		struct symbols *symbols)
{
	unsigned int metric = tree->metrics.weight;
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
		stack->self = (double)node->values[metric].self / (double)tree->scale;
		if (tree->metrics.items[metric].sampled) {
			/* Samples fall at random: the variance of their count is the count. */
			stack->variance = stack->self;
		} else if (node->kind == FRAME_TRACED) {
			stack->calls = (double)node->nr_frames;
			stack->variance = stack->calls *
					  max(variance_of_one_call(node), usual_variance);
		}
		if (symbols)
			err = add_code(series, node, symbols);
	}
	/* The search reads all debug info, so once has to do. */
	if (!err && symbols && run == series->runs)
		err = add_hosts_of_roots(series, tree, symbols);
	return err;
}

/* Where the time in and under @node is added up if it is no part of the stacks; else NULL. */
static int64_t *find_account(struct diff_run *run, const struct tree_node *node,
			     struct set_apart apart)
{
	const char *name = node->function->name;

	if (!tree_is_frame(node))
		return NULL;
	if (apart.irqs && node->kind == FRAME_MARKER && !strcmp(name, "[irq]"))
		return &run->stats.irq_ns;
	/* The idle loop, on every architecture. Text may not name the task. */
	if (apart.idle && !strcmp(name, "cpu_startup_entry"))
		return &run->stats.sleep_ns;
	return NULL;
}

/* @run's stacks are still the nodes of @tree, which is in depth-first order. */
static int take_apart(struct diff_run *run, const struct tree *tree, struct set_apart apart)
{
	uint32_t *places __cleanup(memory_release) = calloc(tree->nr_nodes, sizeof(*places));
	int64_t *account = NULL;

	if (!places)
		return -ENOMEM;
	run->nr_stacks = 1;
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		struct run_stack stack = run->stacks[i];

		if (!stack.parent || places[stack.parent])
			account = find_account(run, tree->nodes[i], apart);
		if (account) {
			*account += llround(stack.self);
			continue;
		}
		stack.parent = places[stack.parent];
		places[i] = run->nr_stacks;
		run->stacks[run->nr_stacks++] = stack;
	}
	return 0;
}

int collect_samples(struct series *series, struct diff_run *run, const struct tree *tree,
		    struct symbols *symbols, struct set_apart apart)
{
	const struct metric_value *top = tree->top->values;
	int time = metric_find(&tree->metrics, UNIT_NS);
	/* All counters are sampled at one rate, so the first one's count does for each. */
	double one_sample = (double)tree_weight(tree, tree->top).total /
			    (double)max(top[SAMPLED_COUNT].total, (int64_t)1);
	int err = collect_run(series, run, tree, symbols);

	if (err)
		return err;
	for (size_t i = 0; i < run->nr_stacks; i++)
		run->stacks[i].variance *= one_sample;
	run->sampled_ns = time < 0 ? 0 : (double)top[time].total;
	return take_apart(run, tree, apart);
}

int collect_calls(struct diff_run *run, const struct tree *tree)
{
	run->traced = calloc(tree->nr_nodes, sizeof(*run->traced));
	if (!run->traced)
		return -ENOMEM;
	for (size_t i = 1; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];

		/* A part goes on with the call that its head began. */
		if (node->kind == FRAME_TRACED && !function_is_split_off(node->function))
			run->traced[run->nr_traced++] =
				(struct traced_function){ node->function, (double)node->nr_frames };
	}
	return 0;
}

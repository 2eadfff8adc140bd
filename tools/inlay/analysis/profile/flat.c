// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/flat.h"

#include <errno.h>
#include <math.h>

#include "analysis/profile/tree_samples.h"
#include "trace/pattern.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"

/* What the frames of a row have in common. Interned, so it must have no padding. */
struct group_key {
	const void *subject; /* a function, or the name of a file or a task */
	const struct function *caller, *host;
	const char *file;
	uintptr_t line, kind, caller_kind;
};

/* A row, and what it takes to sum and sort it. Each node's data is its group. */
struct flat_group {
	struct flat_row row;
	uint64_t rank; /* the figure to sort by */
	size_t first_node; /* breaks ties, whatever the order of the input */
	size_t outermost_end; /* the nodes before this one are in the total already */
	/* What the cost of a call comes from. */
	uint64_t costed_calls, costed_ns, costed_samples;
};

/* The copies of an inlined function are one, whichever modules hold them. */
static int identify(const struct tree_node *node, struct flat_function *ret)
{
	struct function key = *node->function;

	if (node->kind == FRAME_INLINE)
		key.module = NULL;
	*ret = (struct flat_function){ .function = function_get(&key), .kind = node->kind };
	return ret->function ? 0 : -ENOMEM;
}

static int describe_caller(const struct tree_node *caller, struct flat_row *row)
{
	const struct tree_node *host = tree_host(caller);

	if (!tree_is_frame(caller))
		return 0;
	if (host != caller && host->kind != FRAME_INLINE)
		row->host = host->function;
	return identify(caller, &row->caller);
}

/* Fills in what tells the row of @node from the others. */
static int describe(const struct flat_config *config, const struct tree_node *node,
		    struct flat_row *row)
{
	int err;

	if (config->by == BY_TASK) {
		while (tree_is_frame(node))
			node = node->parent;
		row->name = node->function->name;
		row->comm = node->root_of->comm;
		row->pid = node->root_of->pid;
		return 0;
	}
	if (config->by == BY_FILE) {
		row->name = node->kind == FRAME_MARKER ? node->function->name :
			    node->function->file       ?:
			    node->sampled_file	       ?:
							 "[unknown]";
		return 0;
	}

	err = identify(node, &row->subject);
	if (!err && (config->by == BY_SITE || config->callers_of))
		err = describe_caller(node->parent, row);
	if (config->by == BY_SITE)
		row->site = node->called_at;
	if (config->callers_of)
		row->name = row->caller.function ? row->caller.function->name : "[unknown]";
	else
		row->name = node->function->name;
	return err;
}

/* Finds or adds the group of the rows like @row. NULL if out of memory. */
static struct flat_group *get_group(struct flat_profile *profile, const struct flat_row *row)
{
	struct group_key fields = {
		.subject = (const void *)row->subject.function ?: row->name,
		.kind = row->subject.kind,
		.caller = row->caller.function,
		.caller_kind = row->caller.kind,
		.host = row->host,
		.file = row->site.file,
		.line = row->site.line,
	};
	const char *key = intern_bytes(&fields, sizeof(fields));
	struct flat_group *group = NULL;

	if (key && !array_reserve(&profile->rows, &profile->capacity, profile->nr_rows + 1))
		group = map_get_or_new(&profile->groups, map_key(key), 0, &profile->arena,
				       sizeof(*group));
	if (group && !group->row.name) {
		group->row = *row;
		profile->rows[profile->nr_rows++] = &group->row;
	}
	return group;
}

static bool is_wanted(const struct flat_profile *profile, const struct tree_node *node)
{
	const struct flat_config *config = &profile->config;

	if (config->callers_of)
		return pattern_matches(config->callers_of, node->function->name,
				       node->function->module);
	return config->by != BY_FILE || node->kind == FRAME_TRACED || node->function->file ||
	       (node->kind == FRAME_MARKER && flat_is_sampled(profile));
}

/* Sets *@ret to the group of @node, or to NULL if the profile leaves it out. */
static int find_group(struct flat_profile *profile, struct tree_node *node, struct flat_group **ret)
{
	static char left_out;

	if (!node->data && tree_is_frame(node) && is_wanted(profile, node)) {
		struct flat_row row = {};

		if (describe(&profile->config, node, &row))
			return -ENOMEM;
		node->data = get_group(profile, &row);
		if (!node->data)
			return -ENOMEM;
	}
	node->data = node->data ?: &left_out;
	*ret = node->data == &left_out ? NULL : node->data;
	return 0;
}

/*
 * An untraced function has a frame for each stretch in which it was seen, which is not a count of
 * its calls. In a file or a task, inlined frames would count the same calls again.
 */
static bool counts_as_call(const struct flat_row *row, enum frame_kind kind)
{
	return kind == FRAME_TRACED || (kind == FRAME_INLINE && row->subject.function);
}

static int add_duration(void *profile, struct tree_node *node, const struct frame *frame,
			const struct frame_records *records)
{
	struct flat_group *group;

	if (find_group(profile, node, &group))
		return -ENOMEM;
	if (!group || !counts_as_call(&group->row, frame->kind) || (frame->flags & FRAME_NO_EXIT))
		return 0;
	return distribution_add(&group->row.durations, frame->total_ns);
}

int flat_init(struct flat_profile *profile, const struct flat_config *config)
{
	struct tree_config tree_config = {
		.weight = config->stacks.weight,
		.counter = config->stacks.counter,
		.root = config->by == BY_TASK ? ROOT_TASK : ROOT_NONE,
		.positions = config->by == BY_SITE,
	};

	if (tree_new(&tree_config, NULL, &profile->tree))
		return -ENOMEM;
	profile->config = *config;
	profile->has_calls = true;
	profile->tree->observe = add_duration;
	profile->tree->observer = profile;
	return 0;
}

void flat_clear(struct flat_profile *profile)
{
	for (size_t i = 0; i < profile->nr_rows; i++)
		distribution_clear(&profile->rows[i]->durations);
	arena_clear(&profile->arena);
	free(profile->rows);
	map_clear(&profile->groups);
	tree_free(profile->tree);
}

/* In depth-first order, the place of the first node after @node that is not under it. */
static size_t subtree_end(const struct tree *tree, const struct tree_node *node)
{
	while (node && !node->next_sibling)
		node = node->parent;
	return node ? node->next_sibling->id : tree->nr_nodes;
}

static void add_node(struct flat_group *group, const struct tree *tree,
		     const struct tree_node *node)
{
	bool is_outermost = node->id >= group->outermost_end;
	struct flat_row *row = &group->row;

	group->first_node = group->first_node ?: node->id;
	row->measured |= node->kind == FRAME_TRACED || tree->metrics.items[0].sampled;
	row->inferred |= node->flags & FRAME_INFERRED;
	if (counts_as_call(row, node->kind))
		row->calls += node->nr_frames;
	for_each_metric(m, &tree->metrics) {
		row->values[m].self += node->values[m].self;
		row->values[m].total += is_outermost ? node->values[m].total : 0;
	}
	if (is_outermost)
		group->outermost_end = subtree_end(tree, node);
}

void flat_use_samples(struct flat_profile *profile, struct tree *samples)
{
	tree_free(profile->tree);
	profile->tree = samples;
	profile->has_calls = profile->joined;
}

/*
 * Adds up what the cost of a call comes from. A call inside another of the same function is part of
 * that one. Interrupts are left out: the traced run took longer, and so had more of them.
 */
static int add_costs(struct flat_profile *profile)
{
	const struct tree *tree = profile->tree;
	int time = metric_find(&tree->metrics, UNIT_NS);

	for (size_t i = 0; i < tree->nr_nodes; i++) {
		struct tree_node *node = tree->nodes[i];
		struct flat_group *group;

		if (node->flags & FRAME_INTERRUPT) {
			i = subtree_end(tree, node) - 1;
			continue;
		}
		if (node->kind != FRAME_TRACED)
			continue;
		if (find_group(profile, node, &group))
			return -ENOMEM;
		if (node->id < group->outermost_end)
			continue;
		group->outermost_end = subtree_end(tree, node);
		group->costed_calls += node->nr_frames;
		if (flat_is_sampled(profile)) {
			group->costed_ns += node->values[time].total;
			group->costed_samples += node->values[SAMPLED_COUNT].total;
		}
	}
	for (size_t i = 0; i < profile->nr_rows; i++)
		container_of(profile->rows[i], struct flat_group, row)->outermost_end = 0;
	return 0;
}

/* The samples that a function gets are a Poisson count, which may be 0. */
static void set_costs(struct flat_profile *profile, double ns_per_sample)
{
	for (size_t i = 0; i < profile->nr_rows; i++) {
		struct flat_group *group = container_of(profile->rows[i], struct flat_group, row);
		double error = 1.96 * sqrt(group->costed_samples + 1.0) + 1;

		if (!group->costed_calls)
			continue;
		group->row.has_cost = true;
		group->row.cost_ns = llround((double)group->costed_ns / group->costed_calls);
		group->row.cost_error_ns = ceil(error * ns_per_sample / group->costed_calls);
	}
}

/* What the tracer could not see has no calls, and gets its row from the samples. */
static int keep_calls(struct flat_profile *profile)
{
	for (size_t i = 0; i < profile->tree->nr_nodes; i++) {
		struct tree_node *node = profile->tree->nodes[i];
		struct flat_group *group;

		if (node->kind != FRAME_TRACED && node->kind != FRAME_INLINE)
			continue;
		if (find_group(profile, node, &group))
			return -ENOMEM;
		if (!group)
			continue;
		group->row.calls += node->nr_frames;
		group->row.measured = true;
	}
	return 0;
}

int flat_join(struct flat_profile *profile, struct tree *samples, bool complete)
{
	const struct metric_value *top = samples->top->values;
	int time = metric_find(&samples->metrics, UNIT_NS);
	bool costs = complete && time >= 0 && top[SAMPLED_COUNT].total;
	int err = keep_calls(profile);

	if (!err && costs)
		err = add_costs(profile);
	profile->joined = true;
	flat_use_samples(profile, samples);
	if (!err && costs)
		err = add_costs(profile);
	if (!err && costs)
		set_costs(profile, (double)top[time].total / top[SAMPLED_COUNT].total);
	return err;
}

/* Marks @function, and the first that was seen of its name and form, if the two differ. */
static int find_namesake(struct map *seen, struct flat_function *function)
{
	const struct function *own = function->function;
	uint64_t form = own ? map_key(own->module) + function->kind : 0;
	struct flat_function *first = own ? map_get(seen, map_key(own->name), form) : NULL;

	if (!first)
		return own ? map_put(seen, map_key(own->name), form, function) : 0;
	first->has_namesake |= first->function != own;
	function->has_namesake = first->has_namesake;
	return 0;
}

/* The second round tells those that were seen before the first of their namesakes. */
static int mark_namesakes(struct flat_profile *profile)
{
	struct map seen __cleanup(map_clear) = {};

	for (size_t i = 0; i < 2 * profile->nr_rows; i++) {
		struct flat_row *row = profile->rows[i % profile->nr_rows];

		if (find_namesake(&seen, &row->subject) || find_namesake(&seen, &row->caller))
			return -ENOMEM;
	}
	return 0;
}

bool flat_has_figure(const struct flat_row *row, enum flat_order figure)
{
	if (figure == SORT_CALLS)
		return row->calls;
	if (figure == SORT_SELF)
		return row->measured;
	if (figure == SORT_MEAN && row->has_cost)
		return true;
	return figure == SORT_TOTAL || row->durations.moments.count;
}

uint64_t flat_figure(const struct flat_row *row, enum flat_order figure, unsigned int metric)
{
	const uint64_t figures[] = {
		[SORT_TOTAL] = row->values[metric].total,
		[SORT_SELF] = row->values[metric].self,
		[SORT_MEAN] = row->has_cost ? row->cost_ns : moments_mean(&row->durations.moments),
		[SORT_P50] = row->p50_ns,
		[SORT_P99] = row->p99_ns,
		[SORT_MAX] = row->durations.moments.max_ns,
		[SORT_CALLS] = row->calls,
		[SORT_NAME] = 0,
	};

	return figures[figure];
}

static int order_rows(const void *left, const void *right)
{
	const struct flat_group *a = container_of(*(struct flat_row *const *)left,
						  struct flat_group, row);
	const struct flat_group *b = container_of(*(struct flat_row *const *)right,
						  struct flat_group, row);

	if (a->rank != b->rank)
		return compare(b->rank, a->rank);
	return strcmp(a->row.name, b->row.name) ?: compare(a->first_node, b->first_node);
}

int flat_finish(struct flat_profile *profile)
{
	const struct tree *tree = profile->tree;
	enum flat_order order = profile->config.order;

	if (order != SORT_NAME && tree_weight_metric(tree)->unit == UNIT_CALLS)
		order = SORT_CALLS;
	profile->time = metric_find(&tree->metrics, UNIT_NS);
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		struct flat_group *group;

		if (find_group(profile, tree->nodes[i], &group))
			return -ENOMEM;
		if (group)
			add_node(group, tree, tree->nodes[i]);
	}
	for (size_t i = 0; i < profile->nr_rows; i++) {
		struct flat_row *row = profile->rows[i];

		if (profile->time >= 0 && !flat_is_sampled(profile))
			row->nr_unfinished = row->calls - row->durations.moments.count;
		row->p50_ns = distribution_percentile(&row->durations, 50);
		row->p99_ns = distribution_percentile(&row->durations, 99);
		container_of(row, struct flat_group, row)->rank = flat_figure(row, order,
									      tree->metrics.weight);
	}
	array_sort(profile->rows, profile->nr_rows, sizeof(*profile->rows), order_rows);
	return mark_namesakes(profile);
}

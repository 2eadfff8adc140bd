// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/flat.h"

#include <errno.h>

#include "analysis/profile/host.h"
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

/* Each node's data is its group. */
struct group {
	struct flat_row row;
	uint64_t rank; /* the figure to sort by */
	size_t first_node; /* breaks ties, whatever the order of the input */
	size_t outermost_end; /* the nodes before this one are in the total already */
};

/* The data of the nodes that are in no row. */
static char no_group;

static struct group *group_of(const struct tree_node *node)
{
	return node->data == &no_group ? NULL : node->data;
}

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
		    const struct task *task, struct flat_row *row)
{
	int err;

	if (config->by == BY_TASK) {
		while (tree_is_frame(node))
			node = node->parent;
		row->name = node->function->name;
		row->comm = task->comm;
		row->pid = task->pid;
		return 0;
	}
	if (config->by == BY_FILE) {
		row->name = node->function->file ?: "[unknown]";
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
static struct group *get_group(struct flat_profile *profile, const struct flat_row *row)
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
	struct group *group = map_get(&profile->groups, map_key(key), 0);

	if (group)
		return group;
	if (!key || array_reserve(&profile->rows, &profile->capacity, profile->nr_rows + 1))
		return NULL;
	group = calloc(1, sizeof(*group));
	if (!group)
		return NULL;
	group->row = *row;
	profile->rows[profile->nr_rows++] = &group->row;
	return map_put(&profile->groups, map_key(key), 0, group) ? NULL : group;
}

static bool is_wanted(const struct flat_config *config, const struct tree_node *node)
{
	if (config->callers_of)
		return pattern_matches(config->callers_of, node->function->name,
				       node->function->module);
	return config->by != BY_FILE || node->kind == FRAME_TRACED || node->function->file;
}

static int assign_group(struct flat_profile *profile, struct tree_node *node,
			const struct task *task)
{
	struct flat_row row = {};
	int err;

	if (!is_wanted(&profile->config, node)) {
		node->data = &no_group;
		return 0;
	}
	err = describe(&profile->config, node, task, &row);
	if (err)
		return err;
	node->data = get_group(profile, &row);
	return node->data ? 0 : -ENOMEM;
}

/*
 * An untraced function has a frame for each stretch in which it was seen, which is not a count of
 * its calls. In a file or a task, inlined frames would count the same calls again.
 */
static bool counts_as_call(const struct flat_row *row, enum frame_kind kind)
{
	return kind == FRAME_TRACED || (kind == FRAME_INLINE && row->subject.function);
}

static int flat_open(struct sink *sink, struct task *task, struct frame *frame,
		     const struct evidence *evidence)
{
	struct flat_profile *profile = container_of(sink, struct flat_profile, sink);
	struct sink *tree = &profile->tree->sink;
	int err = tree->open(tree, task, frame, evidence);
	struct tree_node *node = frame->cookie;

	if (err || node->data)
		return err;
	return assign_group(profile, node, task);
}

static int flat_close(struct sink *sink, struct task *task, struct frame *frame,
		      const struct evidence *evidence)
{
	struct sink *tree = &container_of(sink, struct flat_profile, sink)->tree->sink;
	struct group *group = group_of(frame->cookie);
	int err = tree->close(tree, task, frame, evidence);

	if (err || !group || !counts_as_call(&group->row, frame->kind) ||
	    (frame->flags & FRAME_NO_EXIT))
		return err;
	return distribution_add(&group->row.durations, frame->total_ns);
}

int flat_new(const struct flat_config *config, struct flat_profile **ret)
{
	struct flat_profile *profile __cleanup(flat_release) = calloc(1, sizeof(*profile));
	struct tree_config tree_config = {
		.root = config->by == BY_TASK ? ROOT_TASK : ROOT_NONE,
		.positions = config->by == BY_SITE,
	};
	int err;

	if (!profile)
		return -ENOMEM;
	err = tree_new(&tree_config, &profile->tree);
	if (err)
		return err;
	profile->config = *config;
	profile->sink = (struct sink){ .open = flat_open, .close = flat_close };
	*ret = take(profile);
	return 0;
}

void flat_free(struct flat_profile *profile)
{
	if (!profile)
		return;
	for (size_t i = 0; i < profile->nr_rows; i++) {
		distribution_clear(&profile->rows[i]->durations);
		free(container_of(profile->rows[i], struct group, row));
	}
	free(profile->rows);
	map_clear(&profile->groups);
	tree_free(profile->tree);
	free(profile);
}

/* In depth-first order, the place of the first node after @node that is not under it. */
static size_t subtree_end(const struct tree *tree, const struct tree_node *node)
{
	while (node && !node->next_sibling)
		node = node->parent;
	return node ? node->next_sibling->id : tree->nr_nodes;
}

static void add_node(struct group *group, const struct tree *tree, const struct tree_node *node)
{
	struct flat_row *row = &group->row;

	group->first_node = group->first_node ?: node->id;
	row->measured |= node->kind == FRAME_TRACED;
	row->inferred |= node->flags & FRAME_INFERRED;
	row->self_ns += node->self_ns;
	if (counts_as_call(row, node->kind))
		row->calls += node->calls;
	if (node->id >= group->outermost_end) {
		row->total_ns += node->total_ns;
		group->outermost_end = subtree_end(tree, node);
	}
}

/* Notes @function under its name in @seen or, with @mark, looks for others there. */
static int find_namesake(struct map *seen, struct flat_function *function, bool mark)
{
	static char several;
	const struct function *own = function->function;
	uint64_t form;
	void *other;

	if (!own)
		return 0;
	form = map_key(own->module) + function->kind;
	other = map_get(seen, map_key(own->name), form);
	if (mark) {
		function->has_namesake = other == &several;
		return 0;
	}
	return map_put(seen, map_key(own->name), form,
		       other && other != own ? &several : (void *)own);
}

static int mark_namesakes(struct flat_profile *profile)
{
	struct map seen __cleanup(map_clear) = {};

	for (int mark = 0; mark <= 1; mark++)
		for (size_t i = 0; i < profile->nr_rows; i++)
			if (find_namesake(&seen, &profile->rows[i]->subject, mark) ||
			    find_namesake(&seen, &profile->rows[i]->caller, mark))
				return -ENOMEM;
	return 0;
}

static uint64_t rank_of(const struct flat_profile *profile, const struct flat_row *row)
{
	const uint64_t figures[] = {
		[SORT_TOTAL] = row->total_ns,
		[SORT_SELF] = row->self_ns,
		[SORT_MEAN] = moments_mean(&row->durations.moments),
		[SORT_P50] = row->p50_ns,
		[SORT_P99] = row->p99_ns,
		[SORT_MAX] = row->durations.moments.max_ns,
		[SORT_CALLS] = row->calls,
		[SORT_NAME] = 0,
	};
	enum flat_order order = profile->config.order;

	return figures[profile->timed || order == SORT_NAME ? order : SORT_CALLS];
}

static int order_rows(const void *left, const void *right)
{
	const struct group *a = container_of(*(struct flat_row *const *)left, struct group, row);
	const struct group *b = container_of(*(struct flat_row *const *)right, struct group, row);

	if (a->rank != b->rank)
		return compare(b->rank, a->rank);
	return strcmp(a->row.name, b->row.name) ?: compare(a->first_node, b->first_node);
}

int flat_finish(struct flat_profile *profile)
{
	const struct tree *tree = profile->tree;

	profile->timed = tree->config.weight == WEIGHT_TIME;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		struct group *group = group_of(tree->nodes[i]);

		if (group)
			add_node(group, tree, tree->nodes[i]);
	}
	for (size_t i = 0; i < profile->nr_rows; i++) {
		struct flat_row *row = profile->rows[i];

		if (profile->timed)
			row->nr_unfinished = row->calls - row->durations.moments.count;
		row->p50_ns = distribution_percentile(&row->durations, 50);
		row->p99_ns = distribution_percentile(&row->durations, 99);
		container_of(row, struct group, row)->rank = rank_of(profile, row);
	}
	array_sort(profile->rows, profile->nr_rows, sizeof(*profile->rows), order_rows);
	return mark_namesakes(profile);
}

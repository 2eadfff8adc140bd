// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/tree.h"

#include <math.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/log.h"

static struct tree_node *add_node(struct tree *tree, struct tree_node *parent,
				  const struct function *function, enum frame_kind kind)
{
	struct tree_node *node;

	if (tree->nr_nodes == UINT32_MAX ||
	    array_reserve(&tree->nodes, &tree->capacity, tree->nr_nodes + 1))
		return NULL;
	node = arena_alloc(&tree->arena,
			   sizeof(*node) + tree->metrics.count * sizeof(*node->values));
	if (!node)
		return NULL;

	node->function = function;
	node->kind = kind;
	node->id = tree->nr_nodes;
	tree->nodes[tree->nr_nodes++] = node;
	if (parent) {
		struct tree_node **link = parent->first_child ? &parent->first_child->next_sibling :
								&parent->first_child;

		node->parent = parent;
		node->depth = parent->depth + 1;
		node->next_sibling = *link;
		*link = node;
	}
	return node;
}

static noinline struct tree_node *add_child(struct tree *tree, struct tree_node *parent,
					    const struct function *function, enum frame_kind kind,
					    const struct position *called_at, uint64_t who,
					    uint64_t how)
{
	bool is_first = !parent->first_child;
	struct tree_node *node = add_node(tree, parent, function, kind);

	if (!node || (!is_first && map_put(&tree->children, who, how, node)))
		return NULL;
	if (called_at)
		node->called_at = *called_at;
	return node;
}

/* Most nodes have one child. So the first is kept out of the table, which then stays small. */
static __always_inline struct tree_node *get_child(struct tree *tree, struct tree_node *parent,
						   const struct function *function,
						   enum frame_kind kind,
						   const struct position *called_at)
{
	bool by_position = tree->config.positions;
	struct position at = by_position && called_at ? *called_at : (struct position){};
	struct tree_node *first = parent->first_child, *node;
	uint64_t who, how = kind;

	if (first && first->function == function && first->kind == kind &&
	    (!by_position ||
	     (first->called_at.file == at.file && (!at.file || first->called_at.line == at.line))))
		return first;

	who = (uint64_t)parent->id << 32 | intern_id(function);
	if (at.file)
		how |= (intern_id(at.file) + 1ULL) << 34 | (uint64_t)at.line << 2;
	node = first ? map_get(&tree->children, who, how) : NULL;
	return node ? node : add_child(tree, parent, function, kind, called_at, who, how);
}

struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct function *function, enum frame_kind kind,
			     const struct position *called_at)
{
	return get_child(tree, parent, function, kind, called_at);
}

static const struct function *name_root(enum tree_root root, const char *comm, int number)
{
	const char *name = comm;

	if (root == ROOT_CPU)
		name = intern_printf("cpu%d", number);
	else if (root == ROOT_TASK && number != PID_UNKNOWN)
		name = intern_printf("%s-%d", comm, number);
	return name ? function_named(name) : NULL;
}

struct tree_node *tree_root(struct tree *tree, const struct task *task, unsigned int cpu)
{
	enum tree_root root = tree->config.root;
	const char *comm = root == ROOT_CPU ? NULL : task->comm;
	int number = root == ROOT_CPU ? (int)cpu : root == ROOT_TASK ? task->pid : 0;
	const struct function *name;
	struct tree_node *node;

	if (root == ROOT_NONE)
		return tree->top;
	node = map_get(&tree->roots, map_key(comm), number);
	if (node)
		return node;

	name = name_root(root, comm, number);
	node = name ? tree_child(tree, tree->top, name, FRAME_MARKER, NULL) : NULL;
	if (!node || map_put(&tree->roots, map_key(comm), number, node))
		return NULL;
	if (!node->root_of)
		node->root_of = arena_copy(&tree->arena, task, sizeof(*task));
	return node->root_of ? node : NULL;
}

/* The node of @frame under the root for @cpu: a task takes its stack along when it migrates. */
static struct tree_node *get_stack(struct tree *tree, const struct task *task,
				   const struct frame *frame, unsigned int cpu)
{
	struct tree_node *parent;

	if (!frame)
		return tree_root(tree, task, cpu);
	if (tree->config.root != ROOT_CPU || frame->cpu == cpu)
		return frame->cookie;
	parent = get_stack(tree, task, frame->parent, cpu);
	if (!parent)
		return NULL;
	return tree_child(tree, parent, frame->function, frame->kind, frame->called_at);
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct tree *tree = container_of(sink, struct tree, sink);
	struct tree_node *parent;

	if (frame->parent && tree->config.root != ROOT_CPU)
		parent = frame->parent->cookie;
	else
		parent = get_stack(tree, task, frame->parent, frame->cpu);
	if (parent)
		frame->cookie = get_child(tree, parent, frame->function, frame->kind,
					  frame->called_at);
	return frame->cookie ? 0 : -ENOMEM;
}

static int fail_too_large(void)
{
	return log_fail(-EOVERFLOW, "the durations add up to over a century: the trace is damaged");
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct tree *tree = container_of(sink, struct tree, sink);
	struct tree_node *node = frame->cookie;
	int64_t *self_ns = &node->values[TRACED_TIME].self;

	tree_count_frames(node, 1, frame->flags);
	node->values[TRACED_CALLS].self += frame->kind == FRAME_TRACED;
	if (__builtin_add_overflow(*self_ns, frame->self_ns, self_ns))
		return fail_too_large();
	return tree->observe ? tree->observe(tree->observer, node, frame, records) : 0;
}

int tree_new(const struct tree_config *config, const struct metric_set *metrics, struct tree **ret)
{
	const struct metric_set of_trace = {
		.items = { [TRACED_CALLS] = METRIC_CALLS, [TRACED_TIME] = METRIC_TIME },
		.count = 2,
		.weight = config->weight == WEIGHT_CALLS ? TRACED_CALLS : TRACED_TIME,
	};
	struct tree *tree __cleanup(tree_release) = calloc(1, sizeof(*tree));
	const struct function *all = function_named("all");

	if (!tree || !all)
		return -ENOMEM;
	tree->config = *config;
	tree->metrics = metrics ? *metrics : of_trace;
	tree->sink = (struct sink){ .open = open_frame, .close = close_frame };
	tree->scale = 1;
	tree->top = add_node(tree, NULL, all, FRAME_MARKER);
	if (!tree->top)
		return -ENOMEM;
	*ret = take(tree);
	return 0;
}

void tree_free(struct tree *tree)
{
	if (!tree)
		return;
	map_clear(&tree->children);
	map_clear(&tree->roots);
	arena_clear(&tree->arena);
	free(tree->nodes);
	free(tree);
}

int tree_order_frames(const struct tree_node *a, const struct tree_node *b)
{
	const struct function *left = a->function, *right = b->function;

	if (left->name != right->name)
		return intern_compare(left->name, right->name);
	if (left->module != right->module)
		return intern_compare(left->module, right->module);
	if (left->file != right->file)
		return intern_compare(left->file, right->file);
	return compare(left->line, right->line) ?: compare(a->kind, b->kind);
}

static int order_siblings(const void *left, const void *right)
{
	const struct tree_node *a = *(struct tree_node *const *)left;
	const struct tree_node *b = *(struct tree_node *const *)right;
	int order = tree_order_frames(a, b);

	if (order)
		return order;
	if (a->called_at.file != b->called_at.file)
		return intern_compare(a->called_at.file, b->called_at.file);
	return compare(a->called_at.line, b->called_at.line) ?: compare(a->id, b->id);
}

/* @room must hold all of @parent's children. */
static void sort_children(struct tree_node *parent, struct tree_node **room)
{
	size_t count = 0;

	for (struct tree_node *child = parent->first_child; child; child = child->next_sibling)
		room[count++] = child;
	if (count < 2)
		return;

	array_sort(room, count, sizeof(*room), order_siblings);
	parent->first_child = NULL;
	while (count--) {
		room[count]->next_sibling = parent->first_child;
		parent->first_child = room[count];
	}
}

static struct tree_node *next_depth_first(const struct tree_node *node)
{
	if (node->first_child)
		return node->first_child;
	while (node && !node->next_sibling)
		node = node->parent;
	return node ? node->next_sibling : NULL;
}

void tree_sum(struct tree *tree)
{
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		for_each_metric(m, &tree->metrics)
			tree->nodes[i]->values[m].total = tree->nodes[i]->values[m].self;
	}
	for (size_t i = tree->nr_nodes - 1; i > 0; i--) {
		for_each_metric(m, &tree->metrics)
			tree->nodes[i]->parent->values[m].total += tree->nodes[i]->values[m].total;
	}
}

int tree_finish(struct tree *tree)
{
	double magnitudes[MAX_METRICS] = {};
	uint32_t place = 0;

	map_clear(&tree->children);
	for (struct tree_node *node = tree->top; node; node = next_depth_first(node)) {
		for_each_metric(m, &tree->metrics) {
			magnitudes[m] += fabs((double)node->values[m].self);
			/* Below this, no sum of any of the nodes can overflow. */
			if (magnitudes[m] > 0x1p62)
				return fail_too_large();
		}
		node->id = place;
		tree->nodes[place++] = node;
		/* The rest of the array is free, and has a slot for each node still to come. */
		sort_children(node, tree->nodes + place);
	}
	tree_sum(tree);
	return 0;
}

bool tree_has_self(const struct tree *tree, const struct tree_node *node)
{
	for_each_metric(m, &tree->metrics) {
		if (node->values[m].self)
			return true;
	}
	return false;
}

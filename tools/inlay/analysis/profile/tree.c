// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/tree.h"

#include <math.h>

#include "analysis/profile/clamp.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/io/writer.h"
#include "util/log.h"

static const struct position nowhere;

static struct tree_node *add_node(struct tree *tree, struct tree_node *parent,
				  const struct function *function, enum frame_kind kind)
{
	struct tree_node *node;

	if (tree->nr_nodes == UINT32_MAX ||
	    array_reserve(&tree->nodes, &tree->capacity, tree->nr_nodes + 1))
		return NULL;
	node = arena_alloc(&tree->arena, sizeof(*node));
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

static inline bool is_node_for(const struct tree *tree, const struct tree_node *node,
			       const struct function *function, enum frame_kind kind,
			       const struct position *called_at)
{
	if (!node || node->function != function || node->kind != kind)
		return false;
	return !tree->config.positions ||
	       (node->called_at.file == called_at->file &&
		(!called_at->file || node->called_at.line == called_at->line));
}

/* Most nodes have one child. So the first is kept out of the table, which then stays small. */
static inline struct tree_node *get_child(struct tree *tree, struct tree_node *parent,
					  const struct function *function, enum frame_kind kind,
					  const struct position *called_at)
{
	struct tree_node *first = parent->first_child, *node;
	uint64_t who, how = kind;

	if (is_node_for(tree, first, function, kind, called_at))
		return first;

	who = (uint64_t)parent->id << 32 | intern_id(function);
	if (tree->config.positions && called_at->file)
		how |= (intern_id(called_at->file) + 1ULL) << 34 | (uint64_t)called_at->line << 2;
	node = first ? map_get(&tree->children, who, how) : NULL;
	if (likely(node))
		return node;

	node = add_node(tree, parent, function, kind);
	if (!node || (first && map_put(&tree->children, who, how, node)))
		return NULL;
	node->called_at = *called_at;
	return node;
}

struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct function *function, enum frame_kind kind)
{
	return get_child(tree, parent, function, kind, &nowhere);
}

static const struct function *name_root(enum tree_root root, const char *comm, int number)
{
	struct writer name __cleanup(writer_clear) = {};

	if (root == ROOT_CPU)
		writer_printf(&name, "cpu%d", number);
	else if (root == ROOT_TASK && number != PID_UNKNOWN)
		writer_printf(&name, "%s-%d", comm, number);
	else
		return function_named(comm);
	return writer_string(&name) ? function_named(name.data) : NULL;
}

static struct tree_node *get_root(struct tree *tree, const struct task *task, unsigned int cpu)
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
	node = name ? tree_child(tree, tree->top, name, FRAME_MARKER) : NULL;
	if (!node || map_put(&tree->roots, map_key(comm), number, node))
		return NULL;
	node->is_root = true;
	return node;
}

/* The node of @frame under the root for @cpu: a task takes its stack along when it migrates. */
static struct tree_node *get_stack(struct tree *tree, const struct task *task,
				   const struct frame *frame, unsigned int cpu)
{
	struct tree_node *parent;

	if (!frame)
		return get_root(tree, task, cpu);
	if (frame->cpu == cpu)
		return frame->cookie;
	parent = get_stack(tree, task, frame->parent, cpu);
	if (!parent)
		return NULL;
	return get_child(tree, parent, frame->function, frame->kind, frame->called_at);
}

static inline int open_node(struct tree_node *parent, struct tree_node *node, struct frame *frame)
{
	parent->last_opened = node;
	node->last_opened = NULL;
	frame->cookie = node;
	return 0;
}

static noinline int look_up_and_open(struct tree *tree, const struct task *task,
				     struct frame *frame)
{
	struct tree_node *parent, *node;

	if (frame->parent && tree->config.root != ROOT_CPU)
		parent = frame->parent->cookie;
	else
		parent = get_stack(tree, task, frame->parent, frame->cpu);
	node = parent ? get_child(tree, parent, frame->function, frame->kind, frame->called_at) :
			NULL;
	if (!node)
		return -ENOMEM;
	if (parent->last_opened)
		parent->last_opened->opened_next = node;
	return open_node(parent, node, frame);
}

/* A function mostly makes its calls in the same order as last time, which saves the look-up. */
static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct evidence *evidence)
{
	struct tree *tree = container_of(sink, struct tree, sink);

	if (likely(frame->parent && tree->config.root != ROOT_CPU)) {
		struct tree_node *parent = frame->parent->cookie, *before = parent->last_opened;
		struct tree_node *node = before ? before->opened_next : parent->first_child;

		if (is_node_for(tree, node, frame->function, frame->kind, frame->called_at))
			return open_node(parent, node, frame);
	}
	return look_up_and_open(tree, task, frame);
}

static int fail_too_large(void)
{
	return log_fail(-EOVERFLOW, "the durations add up to over a century: the trace is damaged");
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct evidence *evidence)
{
	struct tree_node *node = frame->cookie;

	node->calls++;
	node->flags |= frame->flags;
	if (unlikely(__builtin_add_overflow(node->signed_self_ns, frame->self_ns,
					    &node->signed_self_ns)))
		return fail_too_large();
	return 0;
}

int tree_new(const struct tree_config *config, struct tree **ret)
{
	struct tree *tree __cleanup(tree_release) = calloc(1, sizeof(*tree));
	const struct function *all = function_named("all");

	if (!tree || !all)
		return -ENOMEM;
	tree->config = *config;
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

static int order_interned(const char *a, const char *b)
{
	return a == b ? 0 : a && b ? strcmp(a, b) : a ? 1 : -1;
}

static int order_functions(const struct function *a, const struct function *b)
{
	if (a->name != b->name)
		return order_interned(a->name, b->name);
	if (a->module != b->module)
		return order_interned(a->module, b->module);
	return order_interned(a->file, b->file) ?: compare(a->line, b->line);
}

int tree_order_frames(const struct tree_node *a, const struct tree_node *b)
{
	int order = order_functions(a->function, b->function);

	return order ? order : compare(a->kind, b->kind);
}

static int order_siblings(const void *left, const void *right)
{
	const struct tree_node *a = *(struct tree_node *const *)left;
	const struct tree_node *b = *(struct tree_node *const *)right;
	int order = tree_order_frames(a, b);

	if (order)
		return order;
	if (a->called_at.file != b->called_at.file)
		return order_interned(a->called_at.file, b->called_at.file);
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

void tree_sort(struct tree *tree)
{
	uint32_t place = 0;

	map_clear(&tree->children);
	for (struct tree_node *node = tree->top; node; node = next_depth_first(node)) {
		node->id = place;
		tree->nodes[place++] = node;
		/* The rest of the array is free, and has a slot for each node still to come. */
		sort_children(node, tree->nodes + place);
	}

	while (place--) {
		struct tree_node *node = tree->nodes[place], *parent = node->parent;

		node->signed_total_ns += node->signed_self_ns;
		node->self_ns = node->signed_self_ns;
		node->total_ns = node->signed_total_ns;
		node->total_calls += node->kind == FRAME_TRACED ? node->calls : 0;
		if (!parent)
			continue;
		parent->signed_total_ns += node->signed_total_ns;
		parent->total_calls += node->total_calls;
	}
}

int tree_finish(struct tree *tree)
{
	bool has_deficit = false;
	double magnitude = 0;

	for (size_t i = 0; i < tree->nr_nodes; i++) {
		magnitude += fabs((double)tree->nodes[i]->signed_self_ns);
		has_deficit |= tree->nodes[i]->signed_self_ns < 0;
	}
	/* Below this, no sum of any of the nodes can overflow. */
	if (magnitude > 0x1p62)
		return fail_too_large();

	tree_sort(tree);
	return has_deficit ? tree_clamp(tree) : 0;
}

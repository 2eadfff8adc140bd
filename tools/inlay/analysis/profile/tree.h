/* SPDX-License-Identifier: GPL-2.0-only */
/* Frames, summed into a tree that has a node for each distinct stack, with a value for each metric. */
#ifndef INLAY_ANALYSIS_PROFILE_TREE_H
#define INLAY_ANALYSIS_PROFILE_TREE_H

#include "graph/frame.h"
#include "trace/metric.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* In the order of the words of --weight and --root. */
enum tree_weight {
	WEIGHT_TIME,
	WEIGHT_CALLS,
	WEIGHT_SAMPLES,
	WEIGHT_COUNTER,
};

enum tree_root {
	ROOT_COMM,
	ROOT_TASK,
	ROOT_CPU, /* each call counts for the CPU on which it was entered */
	ROOT_NONE,
};

/* The places of the metrics of a trace. */
enum {
	TRACED_CALLS,
	TRACED_TIME,
};

/* A zeroed configuration is the default. */
struct tree_config {
	enum tree_weight weight;
	enum tree_root root;
	bool positions; /* calls from different lines get different nodes */
	bool lines; /* with that, a sample ends in a marker that is "called at" the line it fell on */
	const char *counter; /* the name of the WEIGHT_COUNTER */
};

struct tree_node {
	const struct function *function; /* only a name for the top, a root or a marker */
	struct tree_node *parent; /* NULL for the top */
	struct tree_node *first_child, *next_sibling; /* in order once the tree is finished */
	uint32_t id; /* its place in tree->nodes */
	uint32_t depth; /* 0 for the top */
	uint8_t kind; /* enum frame_kind; the top and the roots are markers */
	uint8_t flags; /* enum frame_flags: see tree_count_frames() */
	const struct task *root_of; /* in a root, the first task that it stood for; else NULL */
	struct position called_at; /* of its first frame, so of all if positions are kept apart */
	const struct symbol *symbol; /* if samples have it; it lasts as long as their symbols do */
	const char *sampled_file; /* of a line that was sampled in it: assembly has no other */
	void *data; /* the observer's; starts as NULL */
	uint64_t nr_frames; /* how many frames of a trace it stands for, whatever their kind */
	struct metric_value values[]; /* by metric; tree_finish() sets the totals */
};

struct tree {
	struct tree_config config;
	struct metric_set metrics; /* the last may be dropped at any time */
	int64_t scale; /* values are multiplied by this, which is above 1 if they have fractions */
	struct tree_node *top; /* "all": above the roots, and part of no stack */
	/*
	 * Parents come before their children. After tree_finish() the order is depth first, with
	 * siblings sorted by name, module, place of definition, kind and place of call.
	 */
	struct tree_node **nodes;
	size_t nr_nodes, capacity;

	struct sink sink; /* fills it from a trace */
	/* If set, it is told of each frame that the sink has added to @node. */
	int (*observe)(void *observer, struct tree_node *node, const struct frame *frame,
		       const struct frame_records *records);
	void *observer;

	struct map children, roots;
	struct arena arena;
};

/* Without @metrics, the tree has those of a trace, which its sink needs. */
int tree_new(const struct tree_config *config, const struct metric_set *metrics, struct tree **ret);
/* Accepts NULL. */
void tree_free(struct tree *tree);
DEFINE_RELEASE(tree_release, struct tree *, tree_free)

/* Finds or adds a child. @called_at may be NULL. Returns NULL if out of memory. */
struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct function *function, enum frame_kind kind,
			     const struct position *called_at);
/* Finds or adds the root of what @task does on @cpu; the top if there are none. Or NULL. */
struct tree_node *tree_root(struct tree *tree, const struct task *task, unsigned int cpu);
/* The order of siblings, but for the place of the call. */
int tree_order_frames(const struct tree_node *a, const struct tree_node *b);
/* Sorts the nodes, and sums their values. Those may be negative: see clamp.h. */
int tree_finish(struct tree *tree);
/* Sets the totals anew from the self values. */
void tree_sum(struct tree *tree);
/* Whether @node has some of any metric for itself. */
bool tree_has_self(const struct tree *tree, const struct tree_node *node);

static inline const struct metric *tree_weight_metric(const struct tree *tree)
{
	return &tree->metrics.items[tree->metrics.weight];
}

static inline struct metric_value tree_weight(const struct tree *tree, const struct tree_node *node)
{
	return node->values[tree->metrics.weight];
}

/* Adds @count frames that have @flags. A node is an interrupt only if all its frames are. */
static inline void tree_count_frames(struct tree_node *node, uint64_t count, uint8_t flags)
{
	uint8_t not_in_all = node->nr_frames ? (node->flags ^ flags) & FRAME_INTERRUPT : 0;

	node->flags = (node->flags | flags) & ~not_in_all;
	node->nr_frames += count;
}

/* The top and the roots are no frames. */
static inline bool tree_is_frame(const struct tree_node *node)
{
	return node->parent && !node->root_of;
}

/* What @node is inlined into, or else itself. A stack that starts inlined gives its first frame. */
static inline const struct tree_node *tree_host(const struct tree_node *node)
{
	while (node->kind == FRAME_INLINE && tree_is_frame(node->parent))
		node = node->parent;
	return node;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Frames, summed into a tree with one node for each distinct stack. */
#ifndef INLAY_ANALYSIS_PROFILE_TREE_H
#define INLAY_ANALYSIS_PROFILE_TREE_H

#include "graph/frame.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* In the order of the words of --weight and --root. */
enum tree_weight {
	WEIGHT_TIME,
	WEIGHT_CALLS,
	WEIGHT_SAMPLES, /* folded text: the fields for time hold its counts, times tree->scale */
};

enum tree_root {
	ROOT_COMM,
	ROOT_TASK,
	ROOT_CPU, /* each call counts for the CPU on which it was entered */
	ROOT_NONE,
};

/* A zeroed configuration is the default. */
struct tree_config {
	enum tree_weight weight; /* only chooses what tree_self() and tree_total() give */
	enum tree_root root;
	bool positions; /* calls from different lines get different nodes */
};

struct tree_node {
	/* What a look-up needs comes first, to share a cache line. */
	const struct function *function; /* only a name for the top, a root or a marker */
	struct tree_node *first_child; /* the children are in order once the tree is finished */
	uint8_t kind; /* enum frame_kind; the top and the roots are markers */
	uint8_t flags; /* enum frame_flags: those that any of its frames had */
	bool is_root; /* it stands for a task or a CPU */
	/* Small, from 0 up. tree_finish() changes it to the node's place in tree->nodes. */
	uint32_t id;
	uint64_t calls; /* how often the frame opened, whatever its kind */
	int64_t signed_self_ns;
	struct tree_node *last_opened, *opened_next; /* private: a child, and a sibling */
	struct tree_node *parent; /* NULL for the top */
	struct tree_node *next_sibling;
	uint32_t depth; /* 0 for the top */

	/* Set by tree_finish(). */
	uint64_t total_calls; /* traced calls, of the node and under it */
	int64_t signed_total_ns;
	int64_t self_ns, total_ns; /* never negative: see clamp.h */

	struct position called_at; /* of its first frame, so of all if positions are kept apart */
	void *data; /* the user's; starts as NULL */
};

struct tree {
	struct tree_config config;
	/*
	 * At open(), sets frame->cookie to the frame's node; it leaves task->cookie alone. To wrap
	 * it, pass every open() and close() on to it, and keep what you need in node->data.
	 */
	struct sink sink;
	struct tree_node *top; /* "all": above the roots, and part of no stack */
	/*
	 * Parents come before their children. After tree_finish() the order is depth first, with
	 * siblings sorted by name, module, place of definition, kind and place of call.
	 */
	struct tree_node **nodes;
	size_t nr_nodes;
	int64_t scale; /* 1, or for folded text with fractions, the units in a count of 1 */

	size_t capacity;
	struct map children, roots;
	struct arena arena;
};

int tree_new(const struct tree_config *config, struct tree **ret);
/* Accepts NULL. */
void tree_free(struct tree *tree);
DEFINE_RELEASE(tree_release, struct tree *, tree_free)

/* Finds or adds a child, to fill a tree without frames. NULL if out of memory. */
struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct function *function, enum frame_kind kind);
/* The order of siblings, but for the place of the call. */
int tree_order_frames(const struct tree_node *a, const struct tree_node *b);
/* Puts the nodes in order, and sums them without clamping. Call it once. */
void tree_sort(struct tree *tree);
/* tree_sort(), then clamping: all that is left to do when the frames are in. */
int tree_finish(struct tree *tree);

/* tree->nodes[@place], for a loop that counts up. Once sorted, they lie in no order of address. */
static inline struct tree_node *tree_node_in_turn(const struct tree *tree, size_t place)
{
	const size_t lead = 8;

	if (place + lead < tree->nr_nodes) {
		__builtin_prefetch(tree->nodes[place + lead]);
		__builtin_prefetch(&tree->nodes[place + lead]->total_ns);
	}
	return tree->nodes[place];
}

/* A node's weights in a finished tree. They are never negative. */
static inline int64_t tree_self(const struct tree *tree, const struct tree_node *node)
{
	if (tree->config.weight != WEIGHT_CALLS)
		return node->self_ns;
	return node->kind == FRAME_TRACED ? (int64_t)node->calls : 0;
}

static inline int64_t tree_total(const struct tree *tree, const struct tree_node *node)
{
	return tree->config.weight == WEIGHT_CALLS ? (int64_t)node->total_calls : node->total_ns;
}

#endif

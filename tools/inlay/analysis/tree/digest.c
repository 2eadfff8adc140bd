// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/tree/digest.h"

#include <errno.h>
#include <math.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"

/* A wrapper hands at least this part of its importance on to one callee. */
#define WRAPPER_SHARE 0.75
/* Off the spine, each further call makes a node count this much less: width goes before depth. */
#define SIDE_DISCOUNT 0.7
/* So does a leaf with less than this share of the weight, such as a lock that is taken often. */
#define SMALL_LEAF_SHARE 0.01
#define SMALL_LEAF_DISCOUNT 0.2
/* A chain goes on in a new line before its names get longer than this. */
#define MAX_CHAIN_WIDTH 72
/* Fewer nodes are quicker to read again than to look up. */
#define MIN_REPEATED_NODES 3
#define NR_BISECTIONS 30
#define LEAST_IMPORTANCE 1e-12

struct node_rating {
	/* The mean of its shares of the weight and of the calls or samples, without interrupts. */
	double importance;
	double discount; /* what that is multiplied by, to decide whether it is shown */
	uint64_t size; /* in nodes, with itself */
	uint64_t nr_functions; /* those of them that are not inlined; 1 for a leaf */
	bool is_interrupt; /* its first function, or the entry code that leads there */
	bool on_spine;
};

struct digester {
	const struct tree *tree;
	struct digest *digest;
	struct node_rating *ratings; /* by node */
	size_t max_lines;
	bool shows_all;
	uint32_t spine_depth; /* down to here it is shown whatever the threshold */
	double threshold;
	struct map first_shown; /* by function: the node, and its line */
};

static struct node_rating *rating_of(const struct digester *digester, const struct tree_node *node)
{
	return &digester->ratings[node->id];
}

/* An interrupt that stands at the top has interrupted nothing that is shown. */
static bool interrupts_parent(const struct digester *digester, const struct tree_node *node)
{
	return rating_of(digester, node)->is_interrupt && node->parent->kind != FRAME_MARKER &&
	       !rating_of(digester, node->parent)->is_interrupt;
}

static double share_of_self(const struct tree *tree, const struct tree_node *node,
			    unsigned int metric)
{
	int64_t whole = tree->top->values[metric].total;

	return whole > 0 ? (double)max(node->values[metric].self, (int64_t)0) / (double)whole : 0;
}

static void rate_nodes(struct digester *digester)
{
	const struct tree *tree = digester->tree;

	for (size_t i = tree->nr_nodes; i--;) {
		const struct tree_node *node = tree->nodes[i];
		struct node_rating *rating = rating_of(digester, node);
		bool is_entry_code = node->first_child && !tree_has_self(tree, node);

		for (const struct tree_node *at = node->first_child; at; at = at->next_sibling)
			is_entry_code &= rating_of(digester, at)->is_interrupt;
		rating->is_interrupt = node->flags & FRAME_INTERRUPT || is_entry_code;
		rating->size = 1;
		rating->nr_functions = node->kind != FRAME_INLINE;
		rating->importance = (share_of_self(tree, node, 0) +
				      share_of_self(tree, node, tree->metrics.weight)) /
				     2;
		for (const struct tree_node *at = node->first_child; at; at = at->next_sibling) {
			rating->size += rating_of(digester, at)->size;
			rating->nr_functions += rating_of(digester, at)->nr_functions;
			if (!interrupts_parent(digester, at))
				rating->importance += rating_of(digester, at)->importance;
		}
	}
}

static void mark_spine(struct digester *digester, const struct tree_node *node)
{
	while (node) {
		const struct tree_node *greatest = NULL;

		rating_of(digester, node)->on_spine = true;
		for (const struct tree_node *at = node->first_child; at; at = at->next_sibling) {
			if (!interrupts_parent(digester, at) &&
			    (!greatest || rating_of(digester, at)->importance >
						  rating_of(digester, greatest)->importance))
				greatest = at;
		}
		node = greatest;
	}
}

static bool is_small_leaf(const struct digester *digester, const struct tree_node *node)
{
	const struct tree *tree = digester->tree;

	return rating_of(digester, node)->nr_functions <= 1 &&
	       (double)tree_weight(tree, node).total <
		       SMALL_LEAF_SHARE * (double)tree_weight(tree, tree->top).total;
}

static void discount_sides(struct digester *digester)
{
	for (size_t i = 0; i < digester->tree->nr_nodes; i++) {
		const struct tree_node *node = digester->tree->nodes[i], *parent = node->parent;
		struct node_rating *rating = rating_of(digester, node);

		rating->discount = parent ? rating_of(digester, parent)->discount : 1;
		if (parent && parent->kind == FRAME_TRACED &&
		    !rating_of(digester, parent)->on_spine)
			rating->discount *= SIDE_DISCOUNT;
		if (parent && is_small_leaf(digester, node) && !is_small_leaf(digester, parent))
			rating->discount *= SMALL_LEAF_DISCOUNT;
	}
}

static bool is_spine(const struct digester *digester, const struct tree_node *node)
{
	return node->depth <= digester->spine_depth && rating_of(digester, node)->on_spine;
}

static bool is_shown(const struct digester *digester, const struct tree_node *node)
{
	const struct node_rating *rating = rating_of(digester, node);

	return digester->shows_all || is_spine(digester, node) ||
	       (!interrupts_parent(digester, node) &&
		rating->importance * rating->discount >= digester->threshold);
}

/* @node, or the first sibling after it, that is shown. */
static const struct tree_node *next_shown(const struct digester *digester,
					  const struct tree_node *node)
{
	while (node && !is_shown(digester, node))
		node = node->next_sibling;
	return node;
}

#define for_each_shown_child(child, digester, parent)                                       \
	for (const struct tree_node *(child) = next_shown(digester, (parent)->first_child); \
	     (child); (child) = next_shown(digester, (child)->next_sibling))

/* How many nodes would be shown under @node, if all of them are shown under @model too; else -1. */
static int64_t count_repeated(const struct digester *digester, const struct tree_node *node,
			      const struct tree_node *model)
{
	int64_t count = 0;

	for_each_shown_child(child, digester, node)
	{
		int64_t below = -1;

		for_each_shown_child(twin, digester, model)
		{
			if (below < 0 && twin->function == child->function)
				below = count_repeated(digester, child, twin);
		}
		if (below < 0)
			return -1;
		count += 1 + below;
	}
	return count;
}

/* Sets @line's repeats if its last node's callees have been shown, or else remembers that node. */
static int find_repeat(struct digester *digester, struct digest_line *line)
{
	struct map *seen = &digester->first_shown;
	uint64_t key = map_key(line->last->function);
	const struct tree_node *model = map_get(seen, key, 0);

	if (model && !is_spine(digester, line->last) &&
	    count_repeated(digester, line->last, model) >= MIN_REPEATED_NODES) {
		line->repeats = (struct digest_line *)map_get(seen, key, 1) -
				digester->digest->lines + 1;
		return 0;
	}
	/* Of two nodes of one function, the greater is likelier to hold what a third will show. */
	if (model &&
	    rating_of(digester, model)->importance >= rating_of(digester, line->last)->importance)
		return 0;
	if (map_put(seen, key, 0, (void *)line->last) || map_put(seen, key, 1, line))
		return -ENOMEM;
	return 0;
}

/* The callee with which @node shares its line, or NULL. */
static const struct tree_node *find_wrapped(const struct digester *digester,
					    const struct digest_line *line)
{
	const struct tree_node *node = line->last, *child = next_shown(digester, node->first_child);

	if (!child || next_shown(digester, child->next_sibling) || node->kind == FRAME_MARKER ||
	    rating_of(digester, child)->importance <
		    WRAPPER_SHARE * rating_of(digester, line->first)->importance)
		return NULL;
	return child->nr_frames == node->nr_frames ? child : NULL;
}

static size_t width_of(const struct tree_node *node)
{
	return intern_len(node->function->name) + (node->kind == FRAME_TRACED ? 0 : strlen("[i]"));
}

static int extend_chain(struct digester *digester, struct digest_line *line)
{
	size_t width = width_of(line->first);

	for (;;) {
		const struct tree_node *next;

		if (find_repeat(digester, line))
			return -ENOMEM;
		next = line->repeats ? NULL : find_wrapped(digester, line);
		if (!next)
			return 0;
		width += strlen(" > ") + width_of(next);
		if (width > MAX_CHAIN_WIDTH)
			return 0;
		line->last = next;
	}
}

static void sum_line(const struct digester *digester, struct digest_line *line)
{
	for (const struct tree_node *node = line->last;; node = node->parent) {
		bool hides_all = node == line->last && line->repeats;

		line->self += tree_weight(digester->tree, node).self;
		for (const struct tree_node *at = node->first_child; at; at = at->next_sibling) {
			int64_t total = tree_weight(digester->tree, at).total;

			if (!hides_all && is_shown(digester, at))
				continue;
			line->hidden += total;
			line->nr_hidden += rating_of(digester, at)->size;
		}
		if (node == line->first)
			return;
	}
}

/* Adds the lines of @line's first node and of all under it. Returns -E2BIG once they are too many. */
static int lay_out(struct digester *digester, struct digest_line line)
{
	struct digest *digest = digester->digest;
	struct digest_line *placed = &digest->lines[digest->count];
	const struct tree_node *first_child;

	if (digest->count == digester->max_lines)
		return -E2BIG;
	digest->count++;
	*placed = line;
	placed->last = line.first;
	if (!digester->shows_all && extend_chain(digester, placed))
		return -ENOMEM;
	sum_line(digester, placed);

	first_child = placed->repeats ? NULL : next_shown(digester, placed->last->first_child);
	for (const struct tree_node *child = first_child, *next; child; child = next) {
		int err;

		next = next_shown(digester, child->next_sibling);
		err = lay_out(digester,
			      (struct digest_line){ .first = child,
						    .depth = line.depth + 1,
						    .only_child = child == first_child && !next,
						    .last_child = !next });
		if (err)
			return err;
	}
	return 0;
}

static int try_threshold(struct digester *digester, const struct tree_node *root, double threshold)
{
	digester->threshold = threshold;
	digester->digest->count = 0;
	map_clear(&digester->first_shown);
	return lay_out(digester, (struct digest_line){ .first = root });
}

/* Looks for the lowest threshold at which the lines fit. */
static int fit_lines(struct digester *digester, const struct tree_node *root)
{
	double too_low = LEAST_IMPORTANCE, fitting = 2;
	int err = try_threshold(digester, root, 0);

	if (err != -E2BIG)
		return err;
	if (try_threshold(digester, root, fitting) == -E2BIG) {
		digester->spine_depth = root->depth + 1;
		while (!try_threshold(digester, root, fitting))
			digester->spine_depth++;
		digester->spine_depth--;
	}
	for (int i = 0; i < NR_BISECTIONS; i++) {
		double middle = sqrt(too_low * fitting);

		err = try_threshold(digester, root, middle);
		if (err == -E2BIG)
			too_low = middle;
		else if (!err)
			fitting = middle;
		else
			return err;
	}
	return try_threshold(digester, root, fitting);
}

/* Adds the weight of the interrupts in and under @node to @line, whose chain hides @node. */
static void sum_interrupts(const struct digester *digester, const struct tree_node *node,
			   struct digest_line *line)
{
	if (interrupts_parent(digester, node)) {
		line->interrupts += tree_weight(digester->tree, node).total;
		return;
	}
	for (const struct tree_node *at = node->first_child; at; at = at->next_sibling)
		sum_interrupts(digester, at, line);
}

static void find_interrupts(const struct digester *digester, struct digest_line *line)
{
	for (const struct tree_node *node = line->last; node != line->first->parent;
	     node = node->parent) {
		for (const struct tree_node *at = node->first_child; at; at = at->next_sibling) {
			if ((node == line->last && line->repeats) || !is_shown(digester, at))
				sum_interrupts(digester, at, line);
		}
	}
}

int digest_make(struct digest *digest, const struct tree *tree, size_t max_lines)
{
	struct node_rating *ratings __cleanup(memory_release) = calloc(tree->nr_nodes,
								       sizeof(*ratings));
	struct digester digester = { .tree = tree,
				     .digest = digest,
				     .ratings = ratings,
				     .max_lines = min(max_lines ?: SIZE_MAX, tree->nr_nodes),
				     .shows_all = !max_lines,
				     .spine_depth = UINT32_MAX };
	const struct tree_node *root = tree->top;
	int err;

	if (!root->first_child)
		return 0;
	if (!ratings || array_reserve(&digest->lines, &digest->capacity, digester.max_lines))
		return -ENOMEM;
	if (!root->first_child->next_sibling && !tree_has_self(tree, root))
		root = root->first_child;
	rate_nodes(&digester);
	mark_spine(&digester, root);
	discount_sides(&digester);
	err = fit_lines(&digester, root);
	for (size_t i = 0; i < digest->count && !err; i++)
		find_interrupts(&digester, &digest->lines[i]);
	map_clear(&digester.first_shown);
	return err;
}

void digest_clear(struct digest *digest)
{
	free(digest->lines);
	*digest = (struct digest){};
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* Side tables of a finished tree, with which it can be regrouped and searched between two keys. */
#ifndef INLAY_ANALYSIS_BROWSE_STACK_INDEX_H
#define INLAY_ANALYSIS_BROWSE_STACK_INDEX_H

#include "analysis/browse/lens.h"
#include "analysis/profile/tree.h"

/* A function in one of its forms. The copies of an inlined one are one, whatever their modules. */
struct function_form {
	const struct function *function;
	enum frame_kind kind;
	uint32_t *nodes; /* their IDs, in rising order */
	uint32_t nr_nodes;
	bool hidden, sought;
};

struct indexed_node {
	uint32_t parent, form;
	uint32_t end; /* the first node after this one that is not under it */
};

struct stack_index {
	struct tree *tree;
	struct indexed_node *nodes; /* by ID */
	/* The first is always hidden: it has the top, and the markers of tree_config.lines. */
	struct function_form *forms;
	size_t nr_forms;

	/* Private. */
	size_t capacity;
	uint32_t *by_form, *nr_sought_before;
};

/* Takes @tree, also on failure. Returns 0 or -ENOMEM. */
int stack_index_new(struct tree *tree, struct stack_index **ret);
/* Accepts NULL. */
void stack_index_free(struct stack_index *index);

void stack_index_set_lens(struct stack_index *index, const struct lens *lens);
/* Marks the forms that are shown and that @matches takes. Returns how many it takes that are hidden. */
size_t stack_index_seek(struct stack_index *index,
			bool (*matches)(const void *context, const struct function *function),
			const void *context);
/* Whether a marked frame lies anywhere under the node @id. */
bool stack_index_has_sought_under(const struct stack_index *index, uint32_t id);

static inline struct function_form *stack_index_form(const struct stack_index *index, uint32_t id)
{
	return &index->forms[index->nodes[id].form];
}

/* The outermost of @id and the hidden frames just above it. Its parent is shown, or is the top. */
static inline uint32_t stack_index_outermost(const struct stack_index *index, uint32_t id)
{
	while (index->nodes[id].parent && stack_index_form(index, index->nodes[id].parent)->hidden)
		id = index->nodes[id].parent;
	return id;
}

#endif

// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/browse/stack_index.h"

#include <errno.h>

DEFINE_RELEASE(stack_index_release, struct stack_index *, stack_index_free)

static int add_form(struct stack_index *index, const struct function *function,
		    enum frame_kind kind)
{
	if (array_reserve(&index->forms, &index->capacity, index->nr_forms + 1))
		return -ENOMEM;
	index->forms[index->nr_forms++] = (struct function_form){ function, kind };
	return 0;
}

/* @known has the place of each form, plus one. Returns that of @node's, or -ENOMEM. */
static long find_form(struct stack_index *index, struct map *known, const struct tree_node *node)
{
	void *place = map_get(known, map_key(node->function), node->kind);
	struct function key = *node->function;
	const struct function *function;

	if (place)
		return (long)place - 1;
	if (node->kind == FRAME_INLINE)
		key.module = NULL;
	function = function_get(&key);
	if (!function)
		return -ENOMEM;
	place = map_get(known, map_key(function), node->kind);
	if (!place) {
		if (add_form(index, function, node->kind))
			return -ENOMEM;
		place = (void *)index->nr_forms;
	}
	if (map_put(known, map_key(function), node->kind, place) ||
	    map_put(known, map_key(node->function), node->kind, place))
		return -ENOMEM;
	return (long)place - 1;
}

static int index_nodes(struct stack_index *index)
{
	struct map known __cleanup(map_clear) = {};
	const struct tree *tree = index->tree;

	for (uint32_t id = 0; id < tree->nr_nodes; id++) {
		const struct tree_node *node = tree->nodes[id];
		long form = find_form(index, &known, node);

		if (form < 0)
			return -ENOMEM;
		index->nodes[id] = (struct indexed_node){ id ? node->parent->id : 0, form, id + 1 };
		index->forms[form].nr_nodes++;
	}
	for (uint32_t id = tree->nr_nodes - 1; id > 0; id--) {
		struct indexed_node *parent = &index->nodes[index->nodes[id].parent];

		parent->end = max(parent->end, index->nodes[id].end);
	}
	return 0;
}

static void list_by_form(struct stack_index *index)
{
	uint32_t *room = index->by_form;

	for (size_t i = 0; i < index->nr_forms; i++) {
		index->forms[i].nodes = room;
		room += index->forms[i].nr_nodes;
		index->forms[i].nr_nodes = 0;
	}
	for (uint32_t id = 0; id < index->tree->nr_nodes; id++) {
		struct function_form *form = stack_index_form(index, id);

		form->nodes[form->nr_nodes++] = id;
	}
}

int stack_index_new(struct tree *tree, struct stack_index **ret)
{
	struct stack_index *index __cleanup(stack_index_release) = calloc(1, sizeof(*index));

	if (!index) {
		tree_free(tree);
		return -ENOMEM;
	}
	index->tree = tree;
	index->nodes = calloc(tree->nr_nodes, sizeof(*index->nodes));
	index->by_form = calloc(tree->nr_nodes, sizeof(*index->by_form));
	index->nr_sought_before = calloc(tree->nr_nodes + 1, sizeof(*index->nr_sought_before));
	if (!index->nodes || !index->by_form || !index->nr_sought_before || index_nodes(index))
		return -ENOMEM;
	list_by_form(index);
	stack_index_set_lens(index, &(struct lens){});
	*ret = take(index);
	return 0;
}

void stack_index_free(struct stack_index *index)
{
	if (!index)
		return;
	tree_free(index->tree);
	free(index->nodes);
	free(index->forms);
	free(index->by_form);
	free(index->nr_sought_before);
	free(index);
}

void stack_index_set_lens(struct stack_index *index, const struct lens *lens)
{
	for (size_t i = 0; i < index->nr_forms; i++) {
		struct function_form *form = &index->forms[i];

		form->hidden = !i || lens_hides(lens, form->function, form->kind);
	}
}

size_t stack_index_seek(struct stack_index *index,
			bool (*matches)(const void *context, const struct function *function),
			const void *context)
{
	uint32_t *before = index->nr_sought_before;
	size_t nr_hidden = 0;

	for (size_t i = 1; i < index->nr_forms; i++) {
		struct function_form *form = &index->forms[i];
		bool taken = matches(context, form->function);

		form->sought = taken && !form->hidden;
		nr_hidden += taken && form->hidden;
	}
	for (uint32_t id = 0; id < index->tree->nr_nodes; id++)
		before[id + 1] = before[id] + stack_index_form(index, id)->sought;
	return nr_hidden;
}

bool stack_index_has_sought_under(const struct stack_index *index, uint32_t id)
{
	return index->nr_sought_before[index->nodes[id].end] > index->nr_sought_before[id + 1];
}

// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/browse/stack_group.h"

#include <errno.h>

/* A group in the making. Its nodes are counted in one round, and put in place in a second. */
struct forming_group {
	struct stack_group *group;
	uint32_t seen_under; /* the last parent's place, from 1 */
};

struct grouping {
	const struct stack_index *index;
	struct arena *arena;
	struct stack_group *first, **link; /* where a new group goes */
	bool is_filling, has_callees;
	uint32_t parent_place;
	struct map by_form;
};

static void grouping_clear(struct grouping *grouping)
{
	map_clear(&grouping->by_form);
}

static struct stack_group *new_group(const struct stack_index *index, struct arena *arena,
				     const struct function_form *form)
{
	size_t nr_values = index->tree->metrics.count;
	struct stack_group *group;

	group = arena_alloc(arena, sizeof(*group) + nr_values * sizeof(*group->values));
	if (group)
		group->form = form;
	return group;
}

/*
 * Sets *@ret to the group of @form once it is being filled, and until then to NULL. A new one goes
 * behind those that came before it under the same parent.
 */
static int join(struct grouping *grouping, const struct function_form *form,
		struct stack_group **ret)
{
	struct forming_group *forming = map_get_or_new(&grouping->by_form, map_key(form), 0,
						       grouping->arena, sizeof(*forming));

	if (!forming)
		return -ENOMEM;
	*ret = grouping->is_filling ? forming->group : NULL;
	if (*ret)
		return 0;
	if (!forming->group) {
		forming->group = new_group(grouping->index, grouping->arena, form);
		if (!forming->group)
			return -ENOMEM;
		forming->group->next = *grouping->link;
		*grouping->link = forming->group;
	}
	if (forming->seen_under != grouping->parent_place)
		grouping->link = &forming->group->next;
	forming->seen_under = grouping->parent_place;
	forming->group->nr_nodes++;
	return 0;
}

static int start_filling(struct grouping *grouping)
{
	for (struct stack_group *group = grouping->first; group; group = group->next) {
		size_t count = (size_t)group->nr_nodes * (1 + grouping->has_callees);

		group->nodes = arena_alloc(grouping->arena, count * sizeof(*group->nodes));
		if (!group->nodes)
			return -ENOMEM;
		if (grouping->has_callees)
			group->callees = group->nodes + group->nr_nodes;
		group->nr_nodes = 0;
	}
	grouping->is_filling = true;
	return 0;
}

static void add_totals(struct stack_group *group, const struct tree *tree,
		       const struct tree_node *node)
{
	for_each_metric(m, &tree->metrics)
		group->values[m].total += node->values[m].total;
}

static void add_self(struct stack_group *group, const struct tree *tree,
		     const struct tree_node *node)
{
	for_each_metric(m, &tree->metrics)
		group->values[m].self += node->values[m].self;
}

/* Adds the self of @id, and of the hidden frames between it and its callees. True if it has some. */
static bool add_own(struct stack_group *group, const struct stack_index *index, uint32_t id)
{
	uint32_t end = index->nodes[id].end;
	bool has_callees = false;

	add_self(group, index->tree, index->tree->nodes[id++]);
	while (id < end) {
		if (stack_index_form(index, id)->hidden) {
			add_self(group, index->tree, index->tree->nodes[id++]);
		} else {
			has_callees = true;
			id = index->nodes[id].end;
		}
	}
	return has_callees;
}

static int gather_callees(struct grouping *grouping, const struct tree_node *parent)
{
	const struct stack_index *index = grouping->index;

	for (const struct tree_node *node = parent->first_child; node; node = node->next_sibling) {
		const struct function_form *form = stack_index_form(index, node->id);
		struct stack_group *group = NULL;

		if (form->hidden ? gather_callees(grouping, node) : join(grouping, form, &group))
			return -ENOMEM;
		if (!group)
			continue;
		group->nodes[group->nr_nodes++] = node->id;
		group->nr_frames += node->nr_frames;
		group->flags |= node->flags & (FRAME_INFERRED | FRAME_PARTIAL);
		add_totals(group, index->tree, node);
		group->has_more |= add_own(group, index, node->id);
	}
	return 0;
}

static int gather_under(struct grouping *grouping, const struct stack_group *parent)
{
	const struct tree *tree = grouping->index->tree;

	for (uint32_t i = 0; i < (parent ? parent->nr_nodes : 1); i++) {
		grouping->parent_place = i + 1;
		if (gather_callees(grouping, tree->nodes[parent ? parent->nodes[i] : 0]))
			return -ENOMEM;
	}
	return 0;
}

int stack_groups_of_callees(const struct stack_index *index, const struct stack_group *parent,
			    struct arena *arena, struct stack_group **ret)
{
	struct grouping grouping __cleanup(grouping_clear) = { index, arena };

	grouping.link = &grouping.first;
	if (gather_under(&grouping, parent) || start_filling(&grouping) ||
	    gather_under(&grouping, parent))
		return -ENOMEM;
	*ret = grouping.first;
	return 0;
}

/* For each form, while the nodes go by in order. */
struct function_sum {
	struct stack_group *group;
	uint32_t outermost_end;
};

/* One pass in the order of the nodes is several times as fast as one for each form. */
static void sum_functions(const struct stack_index *index, struct function_sum *sums,
			  uint32_t *owners)
{
	const struct tree *tree = index->tree;

	for (uint32_t id = 1; id < tree->nr_nodes; id++) {
		const struct indexed_node *place = &index->nodes[id];
		const struct tree_node *node = tree->nodes[id];
		struct function_sum *sum = &sums[place->form];

		owners[id] = sum->group ? place->form : owners[place->parent];
		if (owners[id])
			add_self(sums[owners[id]].group, tree, node);
		if (!sum->group)
			continue;
		sum->group->nr_frames += node->nr_frames;
		sum->group->flags |= node->flags & (FRAME_INFERRED | FRAME_PARTIAL);
		if (id < sum->outermost_end)
			continue;
		sum->group->has_more |= owners[place->parent] != 0;
		sum->outermost_end = place->end;
		add_totals(sum->group, tree, node);
	}
}

int stack_groups_of_functions(const struct stack_index *index, struct arena *arena,
			      struct stack_group **ret)
{
	struct function_sum *sums __cleanup(memory_release) = calloc(index->nr_forms,
								     sizeof(*sums));
	uint32_t *owners __cleanup(memory_release) = calloc(index->tree->nr_nodes, sizeof(*owners));
	struct stack_group *first = NULL;

	if (!sums || !owners)
		return -ENOMEM;
	for (size_t i = index->nr_forms; i--;) {
		const struct function_form *form = &index->forms[i];
		struct stack_group *group;

		if (form->hidden)
			continue;
		group = new_group(index, arena, form);
		if (!group)
			return -ENOMEM;
		group->nodes = form->nodes;
		group->nr_nodes = form->nr_nodes;
		group->next = first;
		first = sums[i].group = group;
	}
	sum_functions(index, sums, owners);
	*ret = first;
	return 0;
}

static uint32_t caller_of(const struct stack_index *index, uint32_t id)
{
	return index->nodes[stack_index_outermost(index, id)].parent;
}

static int gather_callers(struct grouping *grouping, const struct stack_group *callee)
{
	const struct stack_index *index = grouping->index;
	uint32_t outermost_end = 0, called = 0, caller = 0;

	for (uint32_t i = 0; i < callee->nr_nodes; i++) {
		uint32_t id = callee->nodes[i];
		bool is_outermost = id >= outermost_end;
		struct stack_group *group = NULL;

		if (is_outermost) {
			outermost_end = index->nodes[id].end;
			called = callee->callees ? caller_of(index, callee->callees[i]) : id;
			caller = caller_of(index, called);
		}
		if (caller && join(grouping, stack_index_form(index, caller), &group))
			return -ENOMEM;
		if (!group)
			continue;
		group->callees[group->nr_nodes] = called;
		group->nodes[group->nr_nodes++] = id;
		add_own(group, index, id);
		if (!is_outermost)
			continue;
		group->nr_frames += index->tree->nodes[id]->nr_frames;
		group->flags |= index->tree->nodes[caller]->flags & FRAME_INFERRED;
		group->has_more |= caller_of(index, caller) != 0;
		add_totals(group, index->tree, index->tree->nodes[id]);
	}
	return 0;
}

int stack_groups_of_callers(const struct stack_index *index, const struct stack_group *callee,
			    struct arena *arena, struct stack_group **ret)
{
	struct grouping grouping __cleanup(grouping_clear) = { index, arena, .has_callees = true };

	grouping.link = &grouping.first;
	if (gather_callers(&grouping, callee) || start_filling(&grouping) ||
	    gather_callers(&grouping, callee))
		return -ENOMEM;
	*ret = grouping.first;
	return 0;
}

static struct group_site site_of(const struct stack_index *index, const struct stack_group *group,
				 uint32_t place)
{
	uint32_t called = (group->callees ? group->callees : group->nodes)[place];
	const struct tree_node *node = index->tree->nodes[stack_index_outermost(index, called)];

	if (node->parent->kind == FRAME_MARKER)
		node = index->tree->nodes[called];
	return (struct group_site){ node->parent->kind == FRAME_MARKER ? NULL :
									 node->parent->function,
				    node->called_at };
}

struct group_site stack_group_site(const struct stack_index *index, const struct stack_group *group,
				   unsigned int metric)
{
	struct group_site best = {};
	bool has_others = false;
	int64_t most = 0;

	for (uint32_t i = 0; i < group->nr_nodes; i++) {
		int64_t total = index->tree->nodes[group->nodes[i]]->values[metric].total;
		struct group_site site = site_of(index, group, i);

		has_others |= i && (site.position.file != best.position.file ||
				    site.position.line != best.position.line);
		if (!i || total > most) {
			best = site;
			most = total;
		}
	}
	best.has_others = has_others;
	return best;
}

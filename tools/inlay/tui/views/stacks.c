// SPDX-License-Identifier: GPL-2.0-only
#include "tui/views/stacks.h"

#include <errno.h>

#include "tui/views/figures.h"

struct stack_row {
	struct outline_row row;
	const struct stack_group *group;
};

struct ranked_group {
	const struct stack_group *group;
	struct group_rank rank;
};

const struct stack_group *stack_row_group(const struct outline_row *row)
{
	return container_of(row, const struct stack_row, row)->group;
}

static int greatest_first(const void *left, const void *right)
{
	const struct ranked_group *a = left, *b = right;
	const struct function_form *one = a->group->form, *other = b->group->form;

	if (a->rank.first != b->rank.first)
		return compare(b->rank.first, a->rank.first);
	if (a->rank.second != b->rank.second)
		return compare(b->rank.second, a->rank.second);
	return strcmp(one->function->name, other->function->name) ?: compare(one, other);
}

static int add_row(struct outline *outline, struct outline_row *parent,
		   const struct ranked_group *ranked)
{
	const struct stack_group *group = ranked->group;
	struct stack_row *added = outline_add(outline, parent, sizeof(*added));

	if (!added)
		return -ENOMEM;
	added->group = group;
	added->row.key = group->form;
	added->row.function = group->form->function;
	added->row.kind = group->form->kind;
	added->row.flags = group->flags;
	added->row.weight = ranked->rank.weight;
	added->row.has_children = group->has_more;
	return 0;
}

static bool goes_by_self(const struct outline *outline)
{
	return outline->ops == &profile_view && outline->settings->profile_by_self;
}

static int add_rows(struct outline *outline, struct outline_row *parent,
		    const struct stack_group *groups, bool sorted)
{
	struct ranked_group *all __cleanup(memory_release) = NULL;
	size_t count = 0, capacity = 0;

	for (const struct stack_group *group = groups; group; group = group->next) {
		if (array_reserve(&all, &capacity, count + 1))
			return -ENOMEM;
		all[count++] = (struct ranked_group){ group, figures_rank(outline->settings, group,
									  goes_by_self(outline)) };
	}
	if (sorted)
		array_sort(all, count, sizeof(*all), greatest_first);
	for (size_t i = 0; i < count; i++) {
		if (add_row(outline, parent, &all[i]))
			return -ENOMEM;
	}
	return 0;
}

static int load_callees(struct outline *outline, struct outline_row *row)
{
	const struct browse_settings *settings = outline->settings;
	const struct stack_group *parent = row == outline->top ? NULL : stack_row_group(row);
	struct stack_group *groups;

	if (stack_groups_of_callees(settings->subject->stacks, parent, &outline->arena, &groups))
		return -ENOMEM;
	return add_rows(outline, row, groups, settings->by_weight || !settings->subject->calls);
}

static int load_profile(struct outline *outline, struct outline_row *row)
{
	const struct stack_index *index = outline->settings->subject->stacks;
	struct stack_group *groups;
	int err;

	if (row == outline->top)
		err = stack_groups_of_functions(index, &outline->arena, &groups);
	else
		err = stack_groups_of_callers(index, stack_row_group(row), &outline->arena,
					      &groups);
	return err ? err : add_rows(outline, row, groups, true);
}

static void draw_titles(const struct outline *outline)
{
	figures_draw_titles(outline->settings, goes_by_self(outline));
}

static void draw_figures(const struct outline *outline, const struct outline_row *row)
{
	const struct outline_row *measured = row;

	while (outline->ops == &profile_view && measured->parent != outline->top)
		measured = measured->parent;
	figures_draw(outline->settings, stack_row_group(row), measured->kind,
		     goes_by_self(outline));
}

static void draw_note(const struct outline *outline, const struct outline_row *row)
{
	figures_draw_mark(outline->settings, stack_row_group(row));
}

static struct source_place locate(const struct outline *outline, const struct outline_row *row)
{
	const struct browse_settings *settings = outline->settings;
	struct group_site site;

	if (outline->ops == &profile_view && row->parent == outline->top)
		return (struct source_place){};
	site = stack_group_site(settings->subject->stacks, stack_row_group(row), settings->metric);
	return (struct source_place){ site.caller, site.position, site.has_others };
}

static bool has_sought(const struct outline *outline, const struct outline_row *row)
{
	const struct stack_group *group = stack_row_group(row);

	for (uint32_t i = 0; i < group->nr_nodes; i++) {
		if (stack_index_has_sought_under(outline->settings->subject->stacks,
						 group->nodes[i]))
			return true;
	}
	return false;
}

const struct outline_ops tree_view = {
	.name = "Tree",
	.heading = "Function",
	.load = load_callees,
	.draw_titles = draw_titles,
	.draw_figures = draw_figures,
	.draw_note = draw_note,
	.locate = locate,
	.has_sought = has_sought,
};

const struct outline_ops profile_view = {
	.name = "Profile",
	.heading = "Function, and its callers",
	.load = load_profile,
	.draw_titles = draw_titles,
	.draw_figures = draw_figures,
	.locate = locate,
	.starts_folded = true,
	.is_flat = true,
};

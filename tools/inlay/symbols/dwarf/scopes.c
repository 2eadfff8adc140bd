// SPDX-License-Identifier: GPL-2.0-only
/* Walks the DIEs that hold code, and indexes the children of each by their addresses. */
#include "symbols/dwarf/scopes.h"

#include "symbols/dwarf/skim.h"
#include "util/containers/array.h"

struct scope_span {
	uint64_t start, end;
	uint64_t reach; /* the highest end of this span and those before it */
	struct scope *scope;
};

/* Gathers the spans of one scope's children. */
struct indexer {
	struct die_visitor visitor;
	struct scopes *scopes;
	struct scope *parent;
	struct scope_span *spans;
	size_t count, capacity;
};

void scopes_clear(struct scopes *scopes)
{
	map_clear(&scopes->units);
	arena_clear(&scopes->arena);
}

int scopes_corrupt(const struct scopes *scopes)
{
	return log_fail(-EBADMSG, "%s: its debug info is corrupt: %s\ncopy or build it again",
			scopes->image->path, dwarf_errmsg(0) ?: "invalid DWARF");
}

static int visit_below(struct scopes *scopes, Dwarf_Die *parent, int wanted,
		       struct die_visitor *visitor, struct skim *skim, unsigned int depth)
{
	Dwarf_Die die;
	int end;

	if (depth > MAX_SCOPE_DEPTH)
		return scopes_corrupt(scopes);
	for (end = dwarf_child(parent, &die); !end;
	     end = skim ? skim_next(skim, &die) : dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die), err = 0;

		if (tag == wanted && (!skim || die_has_code(&die)))
			err = visitor->visit(visitor, &die);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
			err = visit_below(scopes, &die, wanted, visitor, skim, depth + 1);
		if (err)
			return err;
	}
	return end < 0 ? scopes_corrupt(scopes) : 0;
}

int scopes_visit_children(struct scopes *scopes, Dwarf_Die *parent, struct die_visitor *visitor)
{
	int tag = dwarf_tag(parent);
	struct skim skim;

	if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
		return visit_below(scopes, parent, DW_TAG_inlined_subroutine, visitor, NULL, 0);
	skim_init(&skim, scopes->image, parent);
	return visit_below(scopes, parent, DW_TAG_subprogram, visitor, &skim, 0);
}

struct nest_visitor {
	struct die_visitor visitor;
	struct scopes *scopes;
	struct die_visitor *inner;
	Dwarf_Die *outer;
	unsigned int depth;
};

static int visit_nest(struct die_visitor *visitor, Dwarf_Die *die)
{
	const struct nest_visitor *nest = container_of(visitor, struct nest_visitor, visitor);
	struct nest_visitor below = {
		{ visit_nest }, nest->scopes, nest->inner, die, nest->depth + 1
	};
	int err = 0;

	if (below.depth > MAX_SCOPE_DEPTH)
		return scopes_corrupt(nest->scopes);
	if (!die_is_rejoined_part(die, nest->outer))
		err = nest->inner->visit(nest->inner, die);
	return err ? err : scopes_visit_children(nest->scopes, die, &below.visitor);
}

int scopes_visit_inlined(struct scopes *scopes, Dwarf_Die *function, struct die_visitor *visitor)
{
	struct nest_visitor nest = { { visit_nest }, scopes, visitor, function };

	return scopes_visit_children(scopes, function, &nest.visitor);
}

/* Replaces a skeleton by the unit in its .dwo file. Returns false if that is missing. */
static bool follow_skeleton(struct scopes *scopes, Dwarf_Die *die)
{
	Dwarf_Die split;
	uint8_t type;

	if (dwarf_cu_info(die->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) ||
	    type != DW_UT_skeleton)
		return true;
	if (split.addr) {
		*die = split;
		return true;
	}
	if (!scopes->told_of_missing)
		log_warning(
			"%s: its debug info is split, and .dwo files are missing: their code gets no frames\n"
			"use the file where it was built, with its .dwo files in place",
			scopes->image->path);
	scopes->told_of_missing = true;
	return false;
}

/* Of a split unit, it visits the skeleton, or with @follow the unit in the .dwo file. */
static int visit_units(struct scopes *scopes, bool follow, struct die_visitor *visitor)
{
	Dwarf *dwarf = scopes->image->dwarf;
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	uint8_t type;
	int end, err;

	while (!(end = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL))) {
		if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
		    (follow && !follow_skeleton(scopes, &die)))
			continue;
		err = visitor->visit(visitor, &die);
		if (err)
			return err;
	}
	return end < 0 ? scopes_corrupt(scopes) : 0;
}

int scopes_visit_units(struct scopes *scopes, struct die_visitor *visitor)
{
	return visit_units(scopes, true, visitor);
}

static struct scope *new_scope(struct scopes *scopes, struct scope *parent, const Dwarf_Die *die)
{
	struct scope *scope = arena_alloc(&scopes->arena, sizeof(*scope));

	if (scope) {
		scope->die = *die;
		scope->parent = parent;
	}
	return scope;
}

static int add_spans(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct indexer *indexer = container_of(visitor, struct indexer, visitor);
	struct scope *scope = NULL;
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (start >= end)
			continue;
		if (!scope)
			scope = new_scope(indexer->scopes, indexer->parent, die);
		if (!scope ||
		    array_reserve(&indexer->spans, &indexer->capacity, indexer->count + 1))
			return -ENOMEM;
		indexer->spans[indexer->count++] = (struct scope_span){ start, end,
									.scope = scope };
	}
	return next < 0 ? scopes_corrupt(indexer->scopes) : 0;
}

static int order_spans(const void *left, const void *right)
{
	const struct scope_span *a = left, *b = right;

	if (a->start != b->start)
		return compare(a->start, b->start);
	return compare(a->scope->die.addr, b->scope->die.addr);
}

static int keep_spans(struct indexer *indexer, struct scope *scope)
{
	uint64_t reach = 0;

	array_sort(indexer->spans, indexer->count, sizeof(struct scope_span), order_spans);
	for (size_t i = 0; i < indexer->count; i++)
		indexer->spans[i].reach = reach = max(reach, indexer->spans[i].end);
	if (indexer->count) {
		scope->spans = arena_copy(&indexer->scopes->arena, indexer->spans,
					  indexer->count * sizeof(struct scope_span));
		if (!scope->spans)
			return -ENOMEM;
	}
	scope->nr_spans = indexer->count;
	scope->is_indexed = true;
	return 0;
}

static int index_children(struct scopes *scopes, struct scope *scope)
{
	struct indexer indexer = { { add_spans }, scopes, scope };
	int err;

	if (scope == &scopes->all_units)
		err = visit_units(scopes, false, &indexer.visitor);
	else
		err = scopes_visit_children(scopes, &scope->die, &indexer.visitor);
	if (!err)
		err = keep_spans(&indexer, scope);
	free(indexer.spans);
	return err;
}

int scopes_child_at(struct scopes *scopes, struct scope *parent, uint64_t address,
		    struct scope **ret)
{
	int err = parent->is_indexed ? 0 : index_children(scopes, parent);
	size_t low;

	if (err)
		return err;
	low = array_count_up_to(parent->spans, parent->nr_spans, start, address);
	*ret = NULL;
	for (; !*ret && low && parent->spans[low - 1].reach > address; low--) {
		if (parent->spans[low - 1].end > address)
			*ret = parent->spans[low - 1].scope;
	}
	return 0;
}

int scopes_unit_at(struct scopes *scopes, uint64_t address, struct scope **ret)
{
	struct scope *unit;
	Dwarf_Die die;

	/* .debug_aranges spares reading every unit's DIE, but clang does not write it. */
	if (scopes->all_units.is_indexed || !dwarf_addrdie(scopes->image->dwarf, address, &die)) {
		int err = scopes_child_at(scopes, &scopes->all_units, address, ret);

		if (err || !*ret)
			return err;
		die = (*ret)->die;
	}
	unit = map_get(&scopes->units, dwarf_dieoffset(&die), 0);
	if (!unit) {
		unit = new_scope(scopes, NULL, &die);
		if (!unit || map_put(&scopes->units, dwarf_dieoffset(&die), 0, unit))
			return -ENOMEM;
		unit->is_missing = !follow_skeleton(scopes, &unit->die);
	}
	*ret = unit;
	return 0;
}

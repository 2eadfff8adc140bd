// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/dwarf/scopes.h"

#include <dwarf.h>
#include <string.h>

#include "trace/rust.h"
#include "util/containers/arena.h"
#include "util/containers/array.h"
#include "util/containers/map.h"

struct span {
	uint64_t start, end;
	uint64_t reach; /* the highest end of this span and those before it */
	struct scope *scope;
};

struct scopes {
	const struct image *image;
	struct arena arena;
	struct map units; /* by the offset of their DIE */
	struct scope all_units; /* indexed only if .debug_aranges fails */
	bool told_of_missing;
};

/* Gathers the spans of one scope's children. */
struct indexer {
	struct die_visitor visitor;
	struct scopes *scopes;
	struct scope *parent;
	struct span *spans;
	size_t count, capacity;
};

struct scopes *scopes_new(const struct image *image)
{
	struct scopes *scopes = calloc(1, sizeof(*scopes));

	if (scopes)
		scopes->image = image;
	return scopes;
}

void scopes_free(struct scopes *scopes)
{
	if (!scopes)
		return;
	map_clear(&scopes->units);
	arena_clear(&scopes->arena);
	free(scopes);
}

int scopes_corrupt(const struct scopes *scopes)
{
	return log_fail(-EBADMSG, "%s: its debug info is corrupt: %s\ncopy or build it again",
			scopes->image->path, dwarf_errmsg(0) ?: "invalid DWARF");
}

uint64_t die_number(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value) ? 0 : value;
}

const char *die_function_name(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	const char *symbol =
		dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
	const char *path = symbol ? rust_name(symbol) : NULL;

	return path != symbol ? path : dwarf_diename(die);
}

bool die_is_assembly(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) &&
	       dwarf_srclang(&unit) == DW_LANG_Mips_Assembler;
}

bool die_is_rejoined_part(Dwarf_Die *inlined, Dwarf_Die *outer)
{
	const char *name = dwarf_diename(inlined), *outer_name = dwarf_diename(outer);

	/* gcc places the call at the function's own name, where no true recursion can be. */
	return name && outer_name && strcmp(name, outer_name) == 0 &&
	       die_number(inlined, DW_AT_call_line) == die_number(inlined, DW_AT_decl_line) &&
	       die_number(inlined, DW_AT_call_column) == die_number(inlined, DW_AT_decl_column);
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
	skim_init(&skim, parent);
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
	return err ?: scopes_visit_children(nest->scopes, die, &below.visitor);
}

int scopes_visit_inlined(struct scopes *scopes, Dwarf_Die *function, struct die_visitor *visitor)
{
	struct nest_visitor nest = { { visit_nest }, scopes, visitor, function };

	return scopes_visit_children(scopes, function, &nest.visitor);
}

/* Visits units as the image has them: of a split unit, the skeleton. */
static int visit_own_units(struct scopes *scopes, struct die_visitor *visitor)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	uint8_t type;
	int end;

	while (!(end = dwarf_get_units(scopes->image->dwarf, unit, &unit, NULL, &type, &die,
				       NULL))) {
		int err = type == DW_UT_compile || type == DW_UT_skeleton ?
				  visitor->visit(visitor, &die) :
				  0;

		if (err)
			return err;
	}
	return end < 0 ? scopes_corrupt(scopes) : 0;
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

struct unit_visitor {
	struct die_visitor visitor;
	struct scopes *scopes;
	struct die_visitor *inner;
};

static int visit_full_unit(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct unit_visitor *units = container_of(visitor, struct unit_visitor, visitor);

	return follow_skeleton(units->scopes, die) ? units->inner->visit(units->inner, die) : 0;
}

int scopes_visit_units(struct scopes *scopes, struct die_visitor *visitor)
{
	struct unit_visitor units = { { visit_full_unit }, scopes, visitor };

	return visit_own_units(scopes, &units.visitor);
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
		scope = scope ?: new_scope(indexer->scopes, indexer->parent, die);
		if (!scope ||
		    array_reserve(&indexer->spans, &indexer->capacity, indexer->count + 1))
			return -ENOMEM;
		indexer->spans[indexer->count++] = (struct span){ start, end, .scope = scope };
	}
	return next < 0 ? scopes_corrupt(indexer->scopes) : 0;
}

static int order_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->scope->die.addr, b->scope->die.addr);
}

static int keep_spans(struct indexer *indexer, struct scope *scope)
{
	uint64_t reach = 0;

	array_sort(indexer->spans, indexer->count, sizeof(struct span), order_spans);
	for (size_t i = 0; i < indexer->count; i++)
		indexer->spans[i].reach = reach = max(reach, indexer->spans[i].end);
	if (indexer->count) {
		scope->spans = arena_copy(&indexer->scopes->arena, indexer->spans,
					  indexer->count * sizeof(struct span));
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
		err = visit_own_units(scopes, &indexer.visitor);
	else
		err = scopes_visit_children(scopes, &scope->die, &indexer.visitor);
	err = err ?: keep_spans(&indexer, scope);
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

/* Spares reading every unit's DIE, and the abbreviations that come before its own. */
static bool find_in_aranges(struct scopes *scopes, uint64_t address, Dwarf_Die *ret)
{
	return !scopes->all_units.is_indexed && dwarf_addrdie(scopes->image->dwarf, address, ret);
}

int scopes_unit_at(struct scopes *scopes, uint64_t address, struct scope **ret)
{
	struct scope *unit;
	Dwarf_Die die;

	if (!find_in_aranges(scopes, address, &die)) {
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

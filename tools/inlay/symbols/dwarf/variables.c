// SPDX-License-Identifier: GPL-2.0-only
/* Walks the scopes of a function for its variables. */
#include "symbols/dwarf/variables.h"

#include "symbols/dwarf/die.h"
#include "symbols/object.h"

/* NULL unless the attribute is one operation. */
static const Dwarf_Op *only_operation(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	size_t count;
	Dwarf_Op *ops;

	if (!dwarf_attr(die, name, &attribute) || dwarf_getlocation(&attribute, &ops, &count))
		return NULL;
	return count == 1 ? ops : NULL;
}

static const struct variables_start unknown = { VARIABLES_FROM_CFA, INT32_MIN };

/* Only those count that have one place in the stack frame for all their life. */
static void add_variable(struct variables_start *start, int frame_base, const Dwarf_Op *place)
{
	int reg = place->atom == DW_OP_fbreg ? frame_base : place->atom - DW_OP_breg0;
	int32_t offset = place->number;

	if (place->atom != DW_OP_fbreg && (reg < 0 || reg > 31))
		return;
	/* Such an argument lies above all else. */
	if (reg == VARIABLES_FROM_CFA && offset >= 0)
		return;
	if (start->reg == reg)
		start->offset = min(start->offset, offset);
	else if (start->reg == VARIABLES_FROM_CFA && !start->offset)
		*start = (struct variables_start){ reg, offset };
	else
		*start = unknown;
}

static void add_scope(struct variables_start *start, int frame_base, Dwarf_Die *scope,
		      unsigned int depth)
{
	Dwarf_Die die;

	if (depth > MAX_SCOPE_DEPTH) {
		*start = unknown;
		return;
	}
	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);
		const Dwarf_Op *place = NULL;

		if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
			add_scope(start, frame_base, &die, depth + 1);
		else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			place = only_operation(&die, DW_AT_location);
		if (place)
			add_variable(start, frame_base, place);
	}
}

struct variables_start variables_find_start(const struct symbol *symbol)
{
	struct scope *scope = symbol ? code_symbol_of(symbol)->scope : NULL;
	const Dwarf_Op *base = scope ? only_operation(&scope->die, DW_AT_frame_base) : NULL;
	struct variables_start start = { VARIABLES_FROM_CFA, 0 };

	if (base && base->atom == DW_OP_call_frame_cfa)
		add_scope(&start, VARIABLES_FROM_CFA, &scope->die, 0);
	else if (base && base->atom >= DW_OP_reg0 && base->atom <= DW_OP_reg31)
		add_scope(&start, base->atom - DW_OP_reg0, &scope->die, 0);
	else
		return unknown;
	return start;
}

static bool scope_declares_at(Dwarf_Die *scope, unsigned int line, unsigned int depth)
{
	Dwarf_Die die;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die), declared;

		if (tag == DW_TAG_lexical_block && depth < MAX_SCOPE_DEPTH &&
		    scope_declares_at(&die, line, depth + 1))
			return true;
		if (tag == DW_TAG_variable && !dwarf_decl_line(&die, &declared) &&
		    (unsigned int)declared == line)
			return true;
	}
	return false;
}

bool variables_declared_at(const struct place *place, const struct function *function,
			   unsigned int line)
{
	const struct inlined *inlined = place->inlined;
	struct scope *scope;
	Dwarf_Die origin;

	while (inlined && inlined->function != function)
		inlined = inlined->outer;
	scope = inlined ? code_inlined_of(inlined)->scope : code_symbol_of(place->host)->scope;
	if (!scope)
		return false;
	/* A copy of a function may lack the variables that were optimized away. */
	return scope_declares_at(die_follow(&scope->die, DW_AT_abstract_origin, &origin) ?
					 &origin :
					 &scope->die,
				 line, 0);
}

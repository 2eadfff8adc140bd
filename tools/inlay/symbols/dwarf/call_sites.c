// SPDX-License-Identifier: GPL-2.0-only
/* Reads the DW_TAG_call_site entries of one function. */
#include "symbols/dwarf/call_sites.h"

static bool read_address(Dwarf_Die *die, unsigned int name, uint64_t *ret)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, name, &attribute) && !dwarf_formaddr(&attribute, ret);
}

/* DWARF 5 has standard names for what gcc's DWARF 4 has extensions for. */
static int visit_site(Dwarf_Die *die, call_site_fn *found, void *context)
{
	struct call_site site = {
		.tail = dwarf_hasattr(die, DW_AT_call_tail_call) ||
			dwarf_hasattr(die, DW_AT_GNU_tail_call),
	};
	Dwarf_Die callee;

	if (read_address(die, DW_AT_call_return_pc, &site.address) ||
	    read_address(die, DW_AT_low_pc, &site.address))
		site.address--;
	else if (!read_address(die, DW_AT_call_pc, &site.address))
		return 0;
	if (die_follow(die, DW_AT_call_origin, &callee) ||
	    die_follow(die, DW_AT_abstract_origin, &callee))
		site.callee = dwarf_diename(&callee);
	return found(&site, context);
}

static int visit_below(Dwarf_Die *parent, unsigned int depth, call_site_fn *found, void *context)
{
	Dwarf_Die die;
	int err = 0;

	if (depth > MAX_SCOPE_DEPTH || dwarf_child(parent, &die))
		return 0;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			err = visit_site(&die, found, context);
		else if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block)
			err = visit_below(&die, depth + 1, found, context);
	} while (!err && !dwarf_siblingof(&die, &die));
	return err;
}

int call_sites_visit(const struct symbol *symbol, call_site_fn *found, void *context)
{
	struct scope *scope = code_symbol_of(symbol)->scope;

	return scope ? visit_below(&scope->die, 0, found, context) : 0;
}

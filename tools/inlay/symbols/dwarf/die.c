// SPDX-License-Identifier: GPL-2.0-only
/* Reads attributes through libdw. */
#include "symbols/dwarf/die.h"

#include <string.h>

#include "trace/rust.h"

uint64_t die_number(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value) ? 0 : value;
}

const char *die_string(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

bool die_follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *ret)
{
	Dwarf_Attribute found;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), ret);
}

const char *die_function_name(Dwarf_Die *die)
{
	const char *symbol = die_string(die, DW_AT_linkage_name);
	const char *path = symbol ? rust_name(symbol) : NULL;

	return path != symbol ? path : dwarf_diename(die);
}

bool die_has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_high_pc) || dwarf_hasattr(die, DW_AT_ranges);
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

size_t die_unit_bytes(const struct image *image, Dwarf_Die *unit, const uint8_t **ret)
{
	/* libdw has unpacked and relocated the section in place. */
	const Elf_Data *info = elf_getdata(image_elf_section(image, ".debug_info"), NULL);
	Dwarf_Off own = dwarf_dieoffset(unit), start = own - dwarf_cuoffset(unit), end;

	if (!info || own >= info->d_size || (uint8_t *)info->d_buf + own != unit->addr ||
	    dwarf_nextcu(image->dwarf, start, &end, NULL, NULL, NULL, NULL) || end <= own ||
	    end > info->d_size)
		return 0;
	*ret = (uint8_t *)info->d_buf + start;
	return end - start;
}

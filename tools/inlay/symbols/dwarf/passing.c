// SPDX-License-Identifier: GPL-2.0-only
/* Classifies a type by the scalars in it, and by where they lie. */
#include "symbols/dwarf/passing.h"

#include "symbols/dwarf/die.h"
#include "symbols/symbols.h"

#define PAIR_SIZE (2 * REGISTER_SIZE)
/* Unions nest without growing, and corrupt types nest without end. */
#define MAX_PARTS 1024

/* What the scalars in a value of at most two registers add up to. */
struct value_layout {
	unsigned int used; /* a bit for each register that holds some of them */
	bool is_misaligned, is_overaligned;
	unsigned int nr_parts;
};

static bool add_type(struct value_layout *layout, Dwarf_Die *type, uint64_t offset);

static bool add_bytes(struct value_layout *layout, uint64_t offset, uint64_t size)
{
	if (!size || offset >= PAIR_SIZE || size > PAIR_SIZE - offset)
		return false;
	layout->used |= BIT(offset / REGISTER_SIZE) | BIT((offset + size - 1) / REGISTER_SIZE);
	return true;
}

static bool add_scalar(struct value_layout *layout, Dwarf_Die *type, uint64_t offset, uint64_t size)
{
	uint64_t encoding = die_number(type, DW_AT_encoding);

	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float ||
	    !add_bytes(layout, offset, size))
		return false;
	layout->is_misaligned |= offset % size != 0;
	layout->is_overaligned |= size == PAIR_SIZE;
	return true;
}

static bool add_members(struct value_layout *layout, Dwarf_Die *type, uint64_t offset)
{
	Dwarf_Die member, inner;

	for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
		uint64_t at = offset + die_number(&member, DW_AT_data_member_location) +
			      die_number(&member, DW_AT_data_bit_offset) / 8;

		if (dwarf_tag(&member) != DW_TAG_member)
			continue;
		layout->is_overaligned |= die_number(&member, DW_AT_alignment) >= PAIR_SIZE;
		/* A bit-field may lie anywhere. */
		if (dwarf_hasattr(&member, DW_AT_bit_size) ?
			    !add_bytes(layout, at, 1) :
			    !die_follow(&member, DW_AT_type, &inner) ||
				    !add_type(layout, &inner, at))
			return false;
	}
	return true;
}

static bool add_array(struct value_layout *layout, Dwarf_Die *type, uint64_t offset, uint64_t size)
{
	Dwarf_Word stride;
	Dwarf_Die element;

	if (!size || dwarf_hasattr(type, DW_AT_GNU_vector) ||
	    !die_follow(type, DW_AT_type, &element) || dwarf_aggregate_size(&element, &stride) ||
	    !stride)
		return false;
	for (uint64_t at = 0; at < size; at += stride) {
		bool was_misaligned = layout->is_misaligned;

		/* gcc looks at the first element only, and clang at all. */
		if (!add_type(layout, &element, offset + at) ||
		    (at && layout->is_misaligned != was_misaligned))
			return false;
	}
	return true;
}

/* Like all the add_*() functions, returns false if it is not sure how the value is passed. */
static bool add_type(struct value_layout *layout, Dwarf_Die *type, uint64_t offset)
{
	Dwarf_Word size;
	Dwarf_Die plain;

	if (++layout->nr_parts > MAX_PARTS || dwarf_peel_type(type, &plain) ||
	    dwarf_aggregate_size(&plain, &size))
		return false;
	layout->is_overaligned |= die_number(type, DW_AT_alignment) >= PAIR_SIZE ||
				  die_number(&plain, DW_AT_alignment) >= PAIR_SIZE;
	switch (dwarf_tag(&plain)) {
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return add_members(layout, &plain, offset);
	case DW_TAG_array_type:
		return add_array(layout, &plain, offset, size);
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_pointer_type:
		return add_scalar(layout, &plain, offset, size);
	default:
		return false;
	}
}

/* Up to four floating-point members of one type travel in arm64's vector registers. */
static bool starts_with_float(Dwarf_Die type)
{
	for (int depth = 0; depth < MAX_SCOPE_DEPTH; depth++) {
		Dwarf_Die member;

		if (dwarf_hasattr(&type, DW_AT_GNU_vector))
			return true;
		if (dwarf_tag(&type) == DW_TAG_pointer_type)
			return false;
		if (!die_follow(&type, DW_AT_type, &type) &&
		    (dwarf_child(&type, &member) || !die_follow(&member, DW_AT_type, &type)))
			break;
	}
	return die_number(&type, DW_AT_encoding) == DW_ATE_float ||
	       die_number(&type, DW_AT_encoding) == DW_ATE_complex_float;
}

enum passing passing_of(Dwarf_Die *type, unsigned int machine)
{
	struct value_layout layout = {};
	Dwarf_Word size;

	if (dwarf_aggregate_size(type, &size))
		return PASSING_UNSURE;
	if (size > PAIR_SIZE)
		return starts_with_float(*type) ? PASSING_UNSURE : PASSING_MEMORY;
	if (!size)
		return PASSING_NOTHING;
	if (!add_type(&layout, type, 0))
		return PASSING_UNSURE;
	if (machine == EM_X86_64 && layout.is_misaligned)
		return PASSING_MEMORY;
	/* Padding alone takes no register on x86-64, but it may be a bit-field without a name. */
	if (machine == EM_X86_64 && layout.used != (size > REGISTER_SIZE ? 3 : 1))
		return PASSING_UNSURE;
	if (size <= REGISTER_SIZE)
		return PASSING_ONE_REGISTER;
	return layout.is_overaligned ? PASSING_ALIGNED_PAIR : PASSING_TWO_REGISTERS;
}

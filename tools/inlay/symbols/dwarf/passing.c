// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/dwarf/passing.h"

#include <dwarf.h>

#include "symbols/dwarf/scopes.h"
#include "symbols/symbols.h"

#define PAIR_SIZE (2 * REGISTER_SIZE)
/* Unions nest without growing, and corrupt types nest without end. */
#define MAX_PARTS 1024

/* What the scalars in a value of at most two registers add up to. */
struct survey {
	unsigned int used; /* a bit for each register that holds some of them */
	bool is_misaligned, is_overaligned;
	unsigned int nr_parts;
};

static bool type_in(Dwarf_Die *die, Dwarf_Die *ret)
{
	Dwarf_Attribute reference;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &reference), ret);
}

static bool survey_type(struct survey *survey, Dwarf_Die *type, uint64_t offset);

static bool survey_bytes(struct survey *survey, uint64_t offset, uint64_t size)
{
	if (!size || offset >= PAIR_SIZE || size > PAIR_SIZE - offset)
		return false;
	survey->used |= BIT(offset / REGISTER_SIZE) | BIT((offset + size - 1) / REGISTER_SIZE);
	return true;
}

static bool survey_scalar(struct survey *survey, Dwarf_Die *type, uint64_t offset, uint64_t size)
{
	uint64_t encoding = die_number(type, DW_AT_encoding);

	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float ||
	    !survey_bytes(survey, offset, size))
		return false;
	survey->is_misaligned |= offset % size != 0;
	survey->is_overaligned |= size == PAIR_SIZE;
	return true;
}

static bool survey_members(struct survey *survey, Dwarf_Die *type, uint64_t offset)
{
	Dwarf_Die member, inner;

	for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
		uint64_t at = offset + die_number(&member, DW_AT_data_member_location) +
			      die_number(&member, DW_AT_data_bit_offset) / 8;

		if (dwarf_tag(&member) != DW_TAG_member)
			continue;
		survey->is_overaligned |= die_number(&member, DW_AT_alignment) >= PAIR_SIZE;
		/* A bit-field may lie anywhere. */
		if (dwarf_hasattr(&member, DW_AT_bit_size) ?
			    !survey_bytes(survey, at, 1) :
			    !type_in(&member, &inner) || !survey_type(survey, &inner, at))
			return false;
	}
	return true;
}

static bool survey_array(struct survey *survey, Dwarf_Die *type, uint64_t offset, uint64_t size)
{
	Dwarf_Word stride;
	Dwarf_Die element;

	if (!size || dwarf_hasattr(type, DW_AT_GNU_vector) || !type_in(type, &element) ||
	    dwarf_aggregate_size(&element, &stride) || !stride)
		return false;
	for (uint64_t at = 0; at < size; at += stride) {
		bool was_misaligned = survey->is_misaligned;

		/* gcc looks at the first element only, and clang at all. */
		if (!survey_type(survey, &element, offset + at) ||
		    (at && survey->is_misaligned != was_misaligned))
			return false;
	}
	return true;
}

/* Like the others, false if the passing of the whole is unsure. */
static bool survey_type(struct survey *survey, Dwarf_Die *type, uint64_t offset)
{
	Dwarf_Word size;
	Dwarf_Die plain;

	if (++survey->nr_parts > MAX_PARTS || dwarf_peel_type(type, &plain) ||
	    dwarf_aggregate_size(&plain, &size))
		return false;
	survey->is_overaligned |= die_number(type, DW_AT_alignment) >= PAIR_SIZE ||
				  die_number(&plain, DW_AT_alignment) >= PAIR_SIZE;
	switch (dwarf_tag(&plain)) {
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return survey_members(survey, &plain, offset);
	case DW_TAG_array_type:
		return survey_array(survey, &plain, offset, size);
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_pointer_type:
		return survey_scalar(survey, &plain, offset, size);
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
		if (!type_in(&type, &type) &&
		    (dwarf_child(&type, &member) || !type_in(&member, &type)))
			break;
	}
	return die_number(&type, DW_AT_encoding) == DW_ATE_float ||
	       die_number(&type, DW_AT_encoding) == DW_ATE_complex_float;
}

enum passing passing_of(Dwarf_Die *type, unsigned int machine)
{
	struct survey survey = {};
	Dwarf_Word size;

	if (dwarf_aggregate_size(type, &size))
		return PASSING_UNSURE;
	if (size > PAIR_SIZE)
		return starts_with_float(*type) ? PASSING_UNSURE : PASSING_MEMORY;
	if (!size)
		return PASSING_NOTHING;
	if (!survey_type(&survey, type, 0))
		return PASSING_UNSURE;
	if (machine == EM_X86_64 && survey.is_misaligned)
		return PASSING_MEMORY;
	/* Padding alone takes no register on x86-64, but it may be a bit-field without a name. */
	if (machine == EM_X86_64 && survey.used != (size > REGISTER_SIZE ? 3 : 1))
		return PASSING_UNSURE;
	if (size <= REGISTER_SIZE)
		return PASSING_ONE_REGISTER;
	return survey.is_overaligned ? PASSING_ALIGNED_PAIR : PASSING_TWO_REGISTERS;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/dwarf/skim.h"

#include <dwarf.h>
#include <string.h>

enum stride_kind {
	STRIDE_UNSEEN,
	STRIDE_SLOW, /* it matters, or its size varies */
	STRIDE_FIXED,
	STRIDE_SIBLING,
};

const uint8_t *die_unit_end(Dwarf_Die *die)
{
	Dwarf *dwarf = dwarf_cu_getdwarf(die->cu);
	Dwarf_Off own = dwarf_dieoffset(die), next;
	Dwarf_Die last;

	if (dwarf_nextcu(dwarf, own - dwarf_cuoffset(die), &next, NULL, NULL, NULL, NULL) ||
	    next <= own || !dwarf_offdie(dwarf, next - 1, &last))
		return NULL;
	return (const uint8_t *)last.addr + 1;
}

bool die_has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_high_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

void skim_init(struct skim *skim, Dwarf_Die *unit)
{
	*skim = (struct skim){ (const uint8_t *)unit->addr - dwarf_cuoffset(unit),
			       die_unit_end(unit) };
}

static bool has_fixed_size(unsigned int form)
{
	switch (form) {
	case DW_FORM_data1:
	case DW_FORM_data2:
	case DW_FORM_data4:
	case DW_FORM_data8:
	case DW_FORM_flag:
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
	case DW_FORM_ref4:
	case DW_FORM_ref_addr:
	case DW_FORM_strp:
	case DW_FORM_strx1:
	case DW_FORM_strx2:
		return true;
	default:
		return false;
	}
}

/* Stops at an attribute whose size varies, and at the reference to the sibling. */
static int check_attribute(Dwarf_Attribute *attribute, void *last)
{
	*(Dwarf_Attribute *)last = *attribute;
	return has_fixed_size(attribute->form) && attribute->code != DW_AT_sibling ? DWARF_CB_OK :
										     DWARF_CB_ABORT;
}

static struct stride learn_stride(const struct skim *skim, Dwarf_Die *die, const Dwarf_Die *next)
{
	const uint8_t *start = die->addr, *after = next->addr;
	Dwarf_Attribute last = {};
	ptrdiff_t stopped;
	uint32_t sibling;

	if (dwarf_tag(die) == DW_TAG_namespace || die_has_code(die))
		return (struct stride){ STRIDE_SLOW };
	stopped = dwarf_getattrs(die, check_attribute, &last, 0);
	if (stopped >= 0 && last.code == DW_AT_sibling && last.form == DW_FORM_ref4 &&
	    last.valp - start <= UINT8_MAX && skim->end - last.valp >= (ptrdiff_t)sizeof(sibling)) {
		/* This fails if the file has the other byte order. */
		memcpy(&sibling, last.valp, sizeof(sibling));
		if (sibling == after - skim->start)
			return (struct stride){ STRIDE_SIBLING, last.valp - start };
	}
	if (stopped == 1 && (!last.code || has_fixed_size(last.form)) && !dwarf_haschildren(die) &&
	    after - start <= UINT8_MAX)
		return (struct stride){ STRIDE_FIXED, after - start };
	return (struct stride){ STRIDE_SLOW };
}

/* NULL at the end of the children, near that of the unit, and for a code that is too high. */
static struct stride *stride_at(struct skim *skim, const uint8_t *at)
{
	unsigned int code;

	if (!skim->end || skim->end - at <= UINT8_MAX + (ptrdiff_t)sizeof(uint32_t))
		return NULL;
	code = at[0] < 0x80 ? at[0] : (at[0] & 0x7f) | at[1] << 7;
	return code && code < SKIM_ABBREVS ? &skim->strides[code] : NULL;
}

/* The DIE after that at @at, or NULL if libdw must look at this one. */
static const uint8_t *step(struct skim *skim, const uint8_t *at)
{
	const struct stride *stride = stride_at(skim, at);
	uint32_t sibling;

	if (!stride || stride->kind < STRIDE_FIXED)
		return NULL;
	if (stride->kind == STRIDE_FIXED)
		return at + stride->offset;
	memcpy(&sibling, at + stride->offset, sizeof(sibling));
	return sibling > at - skim->start && sibling < skim->end - skim->start ?
		       skim->start + sibling :
		       NULL;
}

int skim_next(struct skim *skim, Dwarf_Die *die)
{
	struct stride *stride = stride_at(skim, die->addr);
	const uint8_t *at, *after;
	Dwarf_Die next;
	int end = dwarf_siblingof(die, &next);

	if (end)
		return end;
	if (stride && stride->kind == STRIDE_UNSEEN)
		*stride = learn_stride(skim, die, &next);
	for (at = next.addr; (after = step(skim, at));)
		at = after;
	*die = (Dwarf_Die){ .addr = (void *)at, .cu = next.cu };
	return *at == 0;
}

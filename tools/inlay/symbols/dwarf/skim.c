// SPDX-License-Identifier: GPL-2.0-only
/* Learns from libdw how far apart DIEs lie. All offsets here count from the start of the unit. */
#include "symbols/dwarf/skim.h"

#include "format/bytes.h"

enum stride_kind {
	STRIDE_UNSEEN,
	STRIDE_SLOW, /* the DIE may be wanted, or its size varies */
	STRIDE_FIXED, /* the next DIE lies at the offset */
	STRIDE_SIBLING, /* a reference to it does */
};

void skim_init(struct skim *skim, const struct image *image, Dwarf_Die *unit)
{
	*skim = (struct skim){};
	skim->size = die_unit_bytes(image, unit, &skim->bytes);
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

static uint32_t reference_at(const struct skim *skim, size_t at)
{
	return load32(skim->bytes + at, HOST_BIG_ENDIAN);
}

static struct stride learn_stride(const struct skim *skim, Dwarf_Die *die, size_t next)
{
	size_t at = dwarf_cuoffset(die);
	Dwarf_Attribute last = {};
	ptrdiff_t stopped;

	if (dwarf_tag(die) == DW_TAG_namespace || die_has_code(die))
		return (struct stride){ STRIDE_SLOW };
	stopped = dwarf_getattrs(die, check_attribute, &last, 0);
	if (stopped >= 0 && last.code == DW_AT_sibling && last.form == DW_FORM_ref4) {
		size_t offset = last.valp - (skim->bytes + at);

		/* This fails if the file has the other byte order. */
		if (offset <= UINT8_MAX && reference_at(skim, at + offset) == next)
			return (struct stride){ STRIDE_SIBLING, offset };
	}
	if (stopped == 1 && (!last.code || has_fixed_size(last.form)) && !dwarf_haschildren(die) &&
	    next - at <= UINT8_MAX)
		return (struct stride){ STRIDE_FIXED, next - at };
	return (struct stride){ STRIDE_SLOW };
}

/* NULL at the end of the children, near that of the unit, and for a code that is too high. */
static struct stride *stride_at(struct skim *skim, size_t at)
{
	const uint8_t *bytes = skim->bytes;
	unsigned int code;

	if (at + UINT8_MAX + sizeof(uint32_t) >= skim->size)
		return NULL;
	code = bytes[at] < 0x80 ? bytes[at] : (bytes[at] & 0x7f) | bytes[at + 1] << 7;
	return code && code < SKIM_ABBREVS ? &skim->strides[code] : NULL;
}

/* The first DIE from @at on that libdw must look at. */
static size_t skip(struct skim *skim, size_t at)
{
	const struct stride *stride;

	while ((stride = stride_at(skim, at)) && stride->kind >= STRIDE_FIXED) {
		size_t next = at + stride->offset;

		if (stride->kind == STRIDE_SIBLING)
			next = reference_at(skim, next);
		if (next <= at || next >= skim->size)
			break;
		at = next;
	}
	return at;
}

int skim_next(struct skim *skim, Dwarf_Die *die)
{
	struct stride *stride = stride_at(skim, dwarf_cuoffset(die));
	Dwarf_Die passed = *die;
	int end = dwarf_siblingof(&passed, die);
	size_t next, wanted;

	if (end)
		return end;
	next = dwarf_cuoffset(die);
	if (stride && stride->kind == STRIDE_UNSEEN)
		*stride = learn_stride(skim, &passed, next);
	wanted = skip(skim, next);
	if (wanted == next)
		return 0;
	/* A code of 0 ends the children. */
	if (!skim->bytes[wanted])
		return 1;
	return dwarf_offdie(dwarf_cu_getdwarf(die->cu), dwarf_dieoffset(die) + wanted - next, die) ?
		       0 :
		       -1;
}

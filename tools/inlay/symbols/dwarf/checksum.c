// SPDX-License-Identifier: GPL-2.0-only
/* Walks the header of a line table: section 6.2.4 of the DWARF 5 standard. */
#include "symbols/dwarf/checksum.h"

#include <dwarf.h>

#include "format/bytes.h"

#define LENGTH_64_BIT 0xffffffff
/* Minimum instruction length, operations for each, default is_stmt, line base and line range. */
#define NR_PROGRAM_PARAMETERS 5

struct table_reader {
	struct scanner in;
	size_t offset_size;
	/* The columns of the list at hand. */
	struct {
		uint64_t content, form;
	} columns[UINT8_MAX];
	unsigned int nr_columns;
};

static uint64_t scan_uleb128(struct scanner *in)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = scan_uint(in, 1);
		value |= (byte & 0x7f) << shift;
	}
	return value;
}

static void skip_value(struct table_reader *reader, uint64_t form)
{
	static const uint8_t sizes[] = { [DW_FORM_data1] = 1,
					 [DW_FORM_data2] = 2,
					 [DW_FORM_data4] = 4,
					 [DW_FORM_data8] = 8,
					 [DW_FORM_data16] = 16 };
	struct scanner *in = &reader->in;

	if (form == DW_FORM_string)
		scan_string(in);
	else if (form == DW_FORM_udata)
		scan_uleb128(in);
	else if (form == DW_FORM_block)
		scan_bytes(in, scan_uleb128(in));
	else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		scan_bytes(in, reader->offset_size);
	else if (form < ARRAY_SIZE(sizes) && sizes[form])
		scan_bytes(in, sizes[form]);
	else
		in->overrun = true;
}

/* Reads a list of directories or files, but stops at the checksum of entry @index and returns it. */
static const char *scan_list(struct table_reader *reader, uint64_t index)
{
	struct scanner *in = &reader->in;
	uint64_t count;

	reader->nr_columns = scan_uint(in, 1);
	for (unsigned int i = 0; i < reader->nr_columns; i++) {
		reader->columns[i].content = scan_uleb128(in);
		reader->columns[i].form = scan_uleb128(in);
	}
	count = scan_uleb128(in);
	for (uint64_t entry = 0; reader->nr_columns && entry < count; entry++) {
		for (unsigned int i = 0; i < reader->nr_columns; i++) {
			if (in->overrun)
				return NULL;
			if (entry == index && reader->columns[i].content == DW_LNCT_MD5 &&
			    reader->columns[i].form == DW_FORM_data16)
				return scan_bytes(in, MD5_SIZE);
			skip_value(reader, reader->columns[i].form);
		}
	}
	return NULL;
}

static const char *scan_header(struct table_reader *reader, size_t index)
{
	struct scanner *in = &reader->in;

	reader->offset_size = scan_uint(in, 4) == LENGTH_64_BIT ? 8 : 4;
	if (reader->offset_size == 8)
		scan_uint(in, 8);
	if (scan_uint(in, 2) != 5)
		return NULL;
	/* The sizes of an address and a segment selector, and the length of the header. */
	scan_bytes(in, 2 + reader->offset_size + NR_PROGRAM_PARAMETERS);
	/* The lengths of the standard opcodes, which are numbered from 1. */
	scan_bytes(in, scan_uint(in, 1) - 1);
	scan_list(reader, UINT64_MAX);
	return scan_list(reader, index);
}

const uint8_t *unit_file_checksum(const struct image *image, Dwarf_Die *unit, size_t index)
{
	static const uint8_t zeros[MD5_SIZE];
	/* libdw has unpacked the section in place. */
	const Elf_Data *lines = elf_getdata(image_elf_section(image, ".debug_line"), NULL);
	const char *ident = elf_getident(image->elf, NULL), *found;
	struct table_reader reader = {};
	Dwarf_Attribute attribute;
	Dwarf_Word offset;

	/* The unit may be in another file: a .dwo, or the one that dwz made. */
	if (!lines || !lines->d_buf || !ident || dwarf_cu_getdwarf(unit->cu) != image->dwarf ||
	    dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) ||
	    offset >= lines->d_size)
		return NULL;
	reader.in = (struct scanner){ (const char *)lines->d_buf + offset, lines->d_size - offset,
				      ident[EI_DATA] == ELFDATA2MSB };
	found = scan_header(&reader, index);
	/* An assembler fills in zeros for a file that it was given none for. */
	return found && memcmp(found, zeros, MD5_SIZE) != 0 ? (const uint8_t *)found : NULL;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Searches .debug_str for a name, and a unit's bytes for its offset there. */
#include "symbols/dwarf/name_filter.h"

#include <string.h>

#include "format/bytes.h"
#include "util/text/prefix.h"

/* As libdw has it: unpacked. */
static const Elf_Data *find_strings(const struct image *image)
{
	return elf_getdata(image_elf_section(image, ".debug_str"), NULL);
}

static bool has_text(const Elf_Data *strings, const char *text)
{
	return memmem(strings->d_buf, strings->d_size, text, strlen(text));
}

bool debug_strings_may_hold(const struct image *image, const char *text, size_t len)
{
	Elf_Scn *section = image_elf_section(image, ".debug_str");
	const Elf_Data *strings;
	GElf_Shdr header;

	if (len < sizeof(uint32_t) || !gelf_getshdr(section, &header) ||
	    image_elf_section(image, ".gnu_debugaltlink") ||
	    image_elf_section(image, ".debug_sup") ||
	    (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0))
		return true;
	strings = find_strings(image);
	if (!strings || !strings->d_buf || memmem(strings->d_buf, strings->d_size, text, len))
		return true;
	/* Names may also be written in place, lie in .dwo files, or be mangled. */
	return !(has_text(strings, "GNU C") || has_text(strings, "clang version")) ||
	       has_text(strings, "-fno-merge-debug-strings") || has_text(strings, ".dwo") ||
	       has_text(strings, "rustc version");
}

/* dwz moves what units share, names included, to units of their own, and puts those first. */
static bool has_shared_units(const struct image *image)
{
	Dwarf_CU *first;
	uint8_t type;

	return dwarf_getalt(image->dwarf) ||
	       dwarf_get_units(image->dwarf, NULL, &first, NULL, &type, NULL, NULL) ||
	       type != DW_UT_compile;
}

void name_filter_init(struct name_filter *filter, const struct image *image, const char *name,
		      size_t len)
{
	const Elf_Data *strings = find_strings(image);
	const char *ident = elf_getident(image->elf, NULL);
	const char *start, *end;

	*filter = (struct name_filter){};
	/* A name that is shorter than an offset is written in place. */
	if (len < sizeof(uint32_t) || !ident || !strings || !strings->d_buf ||
	    has_shared_units(image))
		return;
	start = strings->d_buf;
	end = start + strings->d_size;
	/* The linker may have made the name the tail of a longer one. */
	for (const char *at = start; (at = memmem(at, end - at, name, len)); at++) {
		if (at + len == end || at[len])
			continue;
		if (filter->nr_offsets == MAX_NAME_OFFSETS)
			return;
		store_uint(filter->offsets[filter->nr_offsets++], at - start, sizeof(uint32_t),
			   ident[EI_DATA] == ELFDATA2MSB);
	}
	filter->image = image;
}

/* Under LTO, which gcc calls "GNU GIMPLE", names are in other units; clang gives them by index. */
static bool is_plain_gcc(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

	return producer && dwarf_whatform(&attribute) == DW_FORM_strp &&
	       starts_with(producer, "GNU C") && !strstr(producer, "-fno-merge-debug-strings");
}

static bool contains_word(const uint8_t *start, const uint8_t *end, const uint8_t *word)
{
	size_t key = 0;

	/* memchr() is much faster than memmem(), if it looks for a rare byte. Small ones abound. */
	for (size_t i = 1; i < sizeof(uint32_t); i++)
		key = word[i] > word[key] ? i : key;
	for (const uint8_t *at = start + key; at < end && (at = memchr(at, word[key], end - at));
	     at++) {
		if ((size_t)(end - (at - key)) >= sizeof(uint32_t) &&
		    memcmp(at - key, word, sizeof(uint32_t)) == 0)
			return true;
	}
	return false;
}

bool name_filter_excludes(const struct name_filter *filter, Dwarf_Die *unit)
{
	const uint8_t *bytes = NULL;
	size_t size = filter->image && is_plain_gcc(unit) ?
			      die_unit_bytes(filter->image, unit, &bytes) :
			      0;
	uint8_t offset_size;

	if (!size || dwarf_cu_info(unit->cu, NULL, NULL, NULL, NULL, NULL, NULL, &offset_size) ||
	    offset_size != sizeof(uint32_t))
		return false;
	for (size_t i = 0; i < filter->nr_offsets; i++) {
		if (contains_word(bytes, bytes + size, filter->offsets[i]))
			return false;
	}
	return true;
}

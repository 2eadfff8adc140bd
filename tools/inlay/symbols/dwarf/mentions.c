// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/dwarf/mentions.h"

#include <dwarf.h>
#include <endian.h>
#include <string.h>

#include "symbols/dwarf/skim.h"
#include "util/text/prefix.h"

static Elf_Scn *find_section(const struct image *image, const char *name)
{
	const struct section *section;

	for (size_t i = 1; (section = image_section(image, i)); i++) {
		if (strcmp(section->name, name) == 0)
			return elf_getscn(image->elf, i);
	}
	return NULL;
}

/* As libdw has it: unpacked. */
static const Elf_Data *find_strings(const struct image *image)
{
	return elf_getdata(find_section(image, ".debug_str"), NULL);
}

static bool has_text(const Elf_Data *strings, const char *text)
{
	return memmem(strings->d_buf, strings->d_size, text, strlen(text));
}

bool mentions_anywhere(const struct image *image, const char *text, size_t len)
{
	Elf_Scn *section = find_section(image, ".debug_str");
	const Elf_Data *strings;
	GElf_Shdr header;

	if (len < sizeof(uint32_t) || !gelf_getshdr(section, &header) ||
	    find_section(image, ".gnu_debugaltlink") || find_section(image, ".debug_sup") ||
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

void mentions_init(struct mentions *mentions, const struct image *image, const char *name,
		   size_t len)
{
	const Elf_Data *strings = find_strings(image);
	const char *ident = elf_getident(image->elf, NULL);
	const char *start, *end;

	*mentions = (struct mentions){};
	/* A name that is shorter than an offset is written in place. */
	if (len < sizeof(uint32_t) || !ident || !strings || !strings->d_buf ||
	    has_shared_units(image))
		return;
	start = strings->d_buf;
	end = start + strings->d_size;
	/* The linker may have made the name the tail of a longer one. */
	for (const char *at = start; (at = memmem(at, end - at, name, len)); at++) {
		uint32_t offset = ident[EI_DATA] == ELFDATA2MSB ? htobe32(at - start) :
								  htole32(at - start);

		if (at + len == end || at[len])
			continue;
		if (mentions->nr_offsets == MAX_NAME_OFFSETS)
			return;
		memcpy(mentions->offsets[mentions->nr_offsets++], &offset, sizeof(offset));
	}
	mentions->is_usable = true;
}

/* Under LTO, which gcc calls "GNU GIMPLE", names are in other units; clang gives them by index. */
static bool is_plain_gcc(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

	return producer && dwarf_whatform(&attribute) == DW_FORM_strp &&
	       starts_with(producer, "GNU C") && !strstr(producer, "-fno-merge-debug-strings");
}

static bool holds(const uint8_t *start, const uint8_t *end, const uint8_t *word)
{
	size_t key = 0;

	/* Small bytes abound in DWARF, so look for the largest. */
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

bool mentions_rule_out(const struct mentions *mentions, Dwarf_Die *unit)
{
	const uint8_t *end = mentions->is_usable && is_plain_gcc(unit) ? die_unit_end(unit) : NULL;
	uint8_t offset_size;

	if (!end || dwarf_cu_info(unit->cu, NULL, NULL, NULL, NULL, NULL, NULL, &offset_size) ||
	    offset_size != sizeof(uint32_t))
		return false;
	for (size_t i = 0; i < mentions->nr_offsets; i++) {
		if (holds(unit->addr, end, mentions->offsets[i]))
			return false;
	}
	return true;
}

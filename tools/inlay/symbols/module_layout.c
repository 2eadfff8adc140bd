// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel puts a module's code sections one after another from the start of a page, and those
 * of __init code from the start of another (layout_sections() in kernel/module/main.c). So the file
 * tells where in its page each function starts, and a patch site tells which page that is.
 */
#include "symbols/module_layout.h"

#include <string.h>

#include "util/text/prefix.h"

#define MIN_PAGE_SIZE 4096
/* A patch site follows at most a landing pad and, on arm64, one more instruction. */
#define MAX_HOOK_OFFSET 8

/* Walks the sections of one of the two regions. Start with all but the first two fields zero. */
struct walk {
	const struct image *image;
	bool is_init;
	size_t index;
	const struct section *section;
	uint64_t offset; /* of the section, in the region */
};

static bool is_init(const struct section *section)
{
	return starts_with(section->name, ".init");
}

static bool walk_next(struct walk *walk)
{
	const struct section *section;

	if (walk->section)
		walk->offset += walk->section->size;
	while ((section = image_section(walk->image, ++walk->index))) {
		uint64_t alignment = section->alignment ?: 1;

		if (is_init(section) != walk->is_init)
			continue;
		/* These get their sizes when the module is loaded. */
		if (strstr(section->name, ".plt") || strstr(section->name, ".ftrace_trampoline"))
			return false;
		if (!section->is_code)
			continue;
		walk->section = section;
		walk->offset = (walk->offset + alignment - 1) / alignment * alignment;
		return true;
	}
	return false;
}

/* Takes @walk to the section of @symbol. False unless @hook can be that function's patch site. */
static bool find_region(struct walk *walk, const struct elf_symbol *symbol, uint64_t hook,
			uint64_t *ret)
{
	while (walk_next(walk)) {
		if (walk->index == symbol->section) {
			uint64_t start = hook -
					 (walk->offset + symbol->address - walk->section->address);

			*ret = start - start % MIN_PAGE_SIZE;
			return start - *ret <= MAX_HOOK_OFFSET;
		}
	}
	return false;
}

static uint64_t translate_by(const struct image *image, const struct elf_symbol *symbol,
			     uint64_t hook, uint64_t addr)
{
	struct walk walk = { image, is_init(image_section(image, symbol->section)) };
	uint64_t region;

	if (!find_region(&walk, symbol, hook, &region))
		return 0;
	/* Only with the code at hand can the caller check what was found in a later section. */
	do {
		if (addr - region - walk.offset < walk.section->size)
			return walk.section->address + (addr - region - walk.offset);
	} while (walk.section->bytes && walk_next(&walk));
	return 0;
}

uint64_t module_layout_translate(const struct object *object, const struct func_ref *hook,
				 uint64_t addr)
{
	const struct elf_symbol *symbol = NULL;
	uint64_t found = 0;

	while ((symbol = symtab_named(object->symtab, hook->name, symbol))) {
		uint64_t address = translate_by(object->image, symbol, hook->addr, addr);

		if (address && found && address != found)
			return 0;
		found = address ?: found;
	}
	return found;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the kernel's tables of jump labels, exception fixups and alternatives. Every entry begins
 * with two 32-bit offsets: to the site, and to the target. The rest differs between versions, so the
 * size of an entry is found by trial.
 */
#include "infer/patches.h"

#include "format/bytes.h"

/* In an arm64 alternative: a function writes the code, which is mostly nops and never a call. */
#define ARM64_CALLBACK 0x8000

struct patch_table {
	enum patch_kind kind;
	const char *section, *start_symbol, *stop_symbol;
	uint8_t entry_sizes[3];
};

static const struct patch_table tables[] = {
	{ PATCH_JUMP_LABEL, "__jump_table", "__start___jump_table", "__stop___jump_table", { 16 } },
	{ PATCH_FIXUP, "__ex_table", NULL, NULL, { 12, 8 } },
	{ PATCH_ALTERNATIVE, ".altinstructions", NULL, NULL, { 14, 12, 13 } },
};

uint64_t object_pointer_at(const struct object *object, uint64_t field)
{
	const struct relocation *relocation = relocations_find(&object->relocations, field);
	const uint8_t *bytes = image_bytes(object->image, field, sizeof(uint64_t));

	if (relocation)
		return relocation->import ? 0 : relocation->target;
	return bytes && !object->image->is_module ? load64(bytes, false) : 0;
}

static uint64_t relative_at(const struct object *object, uint64_t field, const uint8_t *bytes)
{
	const struct relocation *relocation = relocations_find(&object->relocations, field);

	if (relocation)
		return relocation->import ? 0 : relocation->target;
	return field + (int32_t)load32(bytes, false);
}

/* Whether the entries, if they have @entry_size bytes, all begin with an offset to code. */
static bool fits(const struct object *object, const struct section *table, unsigned int entry_size)
{
	const struct section *code = NULL;

	if (!entry_size || table->size % entry_size)
		return false;
	for (uint64_t at = 0; at < table->size; at += entry_size) {
		uint64_t site = relative_at(object, table->address + at, table->bytes + at);

		/* Unused room, at the end of some sections, is zeroed. */
		if (site == table->address + at || (code && site - code->address < code->size))
			continue;
		code = image_section_at(object->image, site);
		if (!code || !code->is_code)
			return false;
	}
	return true;
}

static int add_entry(struct map *patches, struct arena *arena, const struct object *object,
		     enum patch_kind kind, uint64_t address, const uint8_t *entry,
		     unsigned int entry_size)
{
	struct patch *patch = arena_alloc(arena, sizeof(*patch));

	if (!patch)
		return -ENOMEM;
	patch->kind = kind;
	patch->site = relative_at(object, address, entry);
	patch->target = relative_at(object, address + 4, entry + 4);
	patch->next = patches_at(patches, patch->site);
	if (kind == PATCH_ALTERNATIVE) {
		/* The feature has 16 bits, or since Linux 6.3 on x86, 32. */
		const uint8_t *sizes = entry + (entry_size == 14 ? 12 : 10);

		patch->site_size = sizes[0];
		patch->target_size = sizes[1];
		if (object->image->machine == EM_AARCH64 && (entry[9] << 8 & ARM64_CALLBACK))
			patch->target_size = 0;
	}
	return map_put(patches, patch->site, 0, patch);
}

/* vmlinux keeps some of the tables inside other sections. */
static struct section find_table(const struct image *image, const struct patch_table *table)
{
	const struct section *section = image_section_named(image, table->section);
	struct section found = {};

	if (section)
		return *section;
	if (table->start_symbol && !image->is_module) {
		found.address = symtab_search(image, table->start_symbol);
		found.size = symtab_search(image, table->stop_symbol) - found.address;
		found.bytes = image_bytes(image, found.address, found.size);
	}
	return found;
}

static int read_table(struct map *patches, struct arena *arena, const struct object *object,
		      const struct patch_table *table)
{
	struct section section = find_table(object->image, table);
	unsigned int size = 0;
	int err = 0;

	for (size_t i = 0; section.bytes && !size && i < ARRAY_SIZE(table->entry_sizes); i++)
		if (fits(object, &section, table->entry_sizes[i]))
			size = table->entry_sizes[i];
	if (section.bytes && !size)
		log_debug("%s: the layout of %s is not known", object->image->path, table->section);
	for (uint64_t at = 0; size && at < section.size && !err; at += size)
		err = add_entry(patches, arena, object, table->kind, section.address + at,
				section.bytes + at, size);
	return err;
}

int patches_read(struct map *patches, struct arena *arena, const struct object *object)
{
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && !err; i++)
		err = read_table(patches, arena, object, &tables[i]);
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * An entry of __bug_table starts with the offset to its instruction, and has 16 bits of flags. Its
 * size, and the place of the flags, differ with the kernel's version and configuration.
 */
#include "infer/paths/bugs.h"

#include <endian.h>
#include <string.h>

#define BUGFLAG_WARNING 1

struct bug_layout {
	uint8_t size, flags_at;
};

/* 0 unless the entry at @offset points at code. */
static uint64_t site_of(const struct object *object, const struct section *table, uint64_t offset)
{
	uint64_t field = table->address + offset, site;
	const struct relocation *relocation = relocations_find(&object->relocations, field);
	const struct section *section;
	uint32_t distance;

	memcpy(&distance, table->bytes + offset, sizeof(distance));
	site = relocation ? relocation->target : field + (int32_t)le32toh(distance);
	section = image_section_at(object->image, site);
	return section && section->is_code ? site : 0;
}

/* Where a layout has padding in place of the flags, it shows no warning at all. */
static bool fits(const struct object *object, const struct section *table, struct bug_layout layout)
{
	bool has_warning = false;

	if (table->size % layout.size)
		return false;
	for (uint64_t at = 0; at < table->size; at += layout.size) {
		if (!site_of(object, table, at))
			return false;
		has_warning |= table->bytes[at + layout.flags_at] & BUGFLAG_WARNING;
	}
	return has_warning;
}

static int read_table(struct bugs *bugs, struct object *object)
{
	static const struct bug_layout layouts[] = { { 16, 14 }, { 12, 10 }, { 8, 4 } };
	const struct section *table = image_section_named(object->image, "__bug_table");
	const struct bug_layout *layout = NULL;

	for (size_t i = 0; table && table->bytes && !layout && i < ARRAY_SIZE(layouts); i++) {
		if (fits(object, table, layouts[i]))
			layout = &layouts[i];
	}
	for (uint64_t at = 0; layout && at < table->size; at += layout->size) {
		if (!(table->bytes[at + layout->flags_at] & BUGFLAG_WARNING) &&
		    map_put(&bugs->fatal, map_key(object), site_of(object, table, at), object))
			return -ENOMEM;
	}
	return map_put(&bugs->fatal, map_key(object), 0, object);
}

int bugs_is_fatal(struct bugs *bugs, struct object *object, uint64_t address)
{
	if (!map_get(&bugs->fatal, map_key(object), 0) && read_table(bugs, object))
		return -ENOMEM;
	return !!map_get(&bugs->fatal, map_key(object), address);
}

void bugs_clear(struct bugs *bugs)
{
	map_clear(&bugs->fatal);
}

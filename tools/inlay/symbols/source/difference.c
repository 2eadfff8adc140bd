// SPDX-License-Identifier: GPL-2.0-only
/* gcc stores no checksum, but an edit that adds or removes a line moves the functions after it. */
#include "symbols/source/difference.h"

#ifdef HAVE_LIBMD
#include <md5.h>
#endif

#include "symbols/dwarf/checksum.h"
#include "symbols/source/definition.h"
#include "util/containers/intern.h"

int difference_from_definition(struct source_file *file, const char *name, unsigned int line)
{
	if (file->difference || !definition_has_moved(file, name, line))
		return 0;
	file->difference = intern_printf("%s() is not at line %u", name, line);
	return file->difference ? 0 : -ENOMEM;
}

static int check_functions(struct object *object, Dwarf_Die *unit, struct source_file *file)
{
	Dwarf_Die die;
	int err = 0;

	for (int at_end = dwarf_child(unit, &die); !err && !at_end && !file->difference;
	     at_end = dwarf_siblingof(&die, &die)) {
		struct position defined;

		if (dwarf_tag(&die) != DW_TAG_subprogram || !dwarf_hasattr(&die, DW_AT_name) ||
		    dwarf_hasattr(&die, DW_AT_declaration) || dwarf_hasattr(&die, DW_AT_artificial))
			continue;
		err = sources_definition(&object->sources, &die, &defined);
		if (!err && defined.file == file->name)
			err = difference_from_definition(file, dwarf_diename(&die) ?: "",
							 defined.line);
	}
	return err;
}

/* Returns 1 if @file has the checksum @compiled, 0 if it has another, or -1 if that is not known. */
static int has_checksum(const struct source_file *file, const uint8_t *compiled)
{
#ifdef HAVE_LIBMD
	char wanted[MD5_DIGEST_STRING_LENGTH], found[MD5_DIGEST_STRING_LENGTH];

	if (compiled && MD5File(file->path, found)) {
		for (size_t i = 0; i < MD5_SIZE; i++)
			snprintf(&wanted[2 * i], sizeof("00"), "%02x", compiled[i]);
		return strcmp(found, wanted) == 0;
	}
#endif
	return -1;
}

static int check_object(struct object *object, struct source_file *file)
{
	Dwarf_Die unit;
	size_t index;
	int found = sources_find(&object->sources, file->name, &unit, &index);

	if (found <= 0)
		return found;
	found = has_checksum(file, unit_file_checksum(object->image, &unit, index));
	if (found < 0)
		return die_is_assembly(&unit) ? 0 : check_functions(object, &unit, file);
	if (!found)
		file->difference = "it has another MD5 checksum";
	return found;
}

int difference_from_dwarf(struct kernel *kernel, struct source_file *file)
{
	const struct strlist *modules = &kernel->open_modules;
	int result = 0;

	for (size_t i = 0; !result && !file->difference && i <= modules->count; i++) {
		struct object *object;

		result = kernel_object(kernel, i ? modules->items[i - 1] : NULL, 0, &object);
		if (!result && object)
			result = check_object(object, file);
	}
	return result;
}

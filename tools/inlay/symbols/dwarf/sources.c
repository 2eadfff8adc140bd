// SPDX-License-Identifier: GPL-2.0-only
/* Reads each unit's table of files once, and turns its entries into paths. */
#include "symbols/dwarf/sources.h"

#include "symbols/dwarf/die.h"
#include "symbols/dwarf/tree_path.h"

struct unit_files {
	Dwarf_Die unit;
	Dwarf_Files *table;
	size_t count;
	struct tree_roots roots;
	const char *paths[]; /* filled in as they are asked for */
};

void sources_clear(struct sources *sources)
{
	map_clear(&sources->units);
	map_clear(&sources->first_units);
	arena_clear(&sources->arena);
}

static const char *file_name(const struct unit_files *files, size_t index)
{
	return dwarf_filesrc(files->table, index, NULL, NULL) ?: "";
}

static int find_roots(struct unit_files *files, Dwarf_Die *unit)
{
	int err = tree_roots_init(&files->roots, die_string(unit, DW_AT_comp_dir) ?: "");

	for (size_t i = 0; !err && i < files->count; i++)
		err = tree_roots_learn(&files->roots, file_name(files, i));
	return err;
}

/* NULL if out of memory. */
static struct unit_files *files_of(struct sources *sources, Dwarf_CU *cu)
{
	struct unit_files *files = map_get(&sources->units, map_key(cu), 0);
	Dwarf_Files *table = NULL;
	Dwarf_Die unit = {};
	size_t count;

	if (files)
		return files;
	if (!dwarf_cu_die(cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &table, &count))
		count = 0;
	files = arena_alloc(&sources->arena, sizeof(*files) + count * sizeof(*files->paths));
	if (!files)
		return NULL;
	files->unit = unit;
	files->table = table;
	files->count = count;
	if ((count && find_roots(files, &unit)) || map_put(&sources->units, map_key(cu), 0, files))
		return NULL;
	return files;
}

/* NULL if out of memory. */
static const char *give_path(struct sources *sources, struct unit_files *files, const char *name)
{
	const char *path = tree_path(&files->roots, name);

	if (!path || map_get(&sources->first_units, map_key(path), 0))
		return path;
	return map_put(&sources->first_units, map_key(path), 0, files) ? NULL : path;
}

static int read_position(struct sources *sources, Dwarf_Die *die, unsigned int file_attribute,
			 unsigned int line_attribute, struct position *ret)
{
	Dwarf_Attribute attribute;
	struct unit_files *files;
	Dwarf_Half version;
	Dwarf_Word index;

	*ret = (struct position){};
	if (dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &attribute), &index))
		return 0;
	/* The index is into the table of the attribute's unit: under LTO and dwz, not that of @die. */
	files = files_of(sources, attribute.cu);
	if (!files)
		return -ENOMEM;
	if (index >= files->count ||
	    dwarf_cu_info(attribute.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    (!index && version < 5))
		return 0;
	if (!files->paths[index])
		files->paths[index] = give_path(sources, files, file_name(files, index));
	ret->file = files->paths[index];
	ret->line = die_number(die, line_attribute);
	return ret->file ? 0 : -ENOMEM;
}

int sources_definition(struct sources *sources, Dwarf_Die *die, struct position *ret)
{
	return read_position(sources, die, DW_AT_decl_file, DW_AT_decl_line, ret);
}

int sources_call(struct sources *sources, Dwarf_Die *die, struct position *ret)
{
	return read_position(sources, die, DW_AT_call_file, DW_AT_call_line, ret);
}

static int position_of(struct sources *sources, Dwarf_Die *unit, Dwarf_Line *line,
		       struct position *ret)
{
	const char *path = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
	struct unit_files *files;
	int number;

	*ret = (struct position){};
	if (!path || dwarf_lineno(line, &number))
		return 0;
	files = files_of(sources, unit->cu);
	ret->file = files ? give_path(sources, files, path) : NULL;
	ret->line = number;
	return ret->file ? 0 : -ENOMEM;
}

int sources_line(struct sources *sources, Dwarf_Die *unit, uint64_t address, struct position *ret)
{
	return position_of(sources, unit, dwarf_getsrc_die(unit, address), ret);
}

static Dwarf_Addr row_address(Dwarf_Lines *lines, size_t index)
{
	Dwarf_Addr address;

	return dwarf_lineaddr(dwarf_onesrcline(lines, index), &address) ? 0 : address;
}

int sources_rows(struct sources *sources, Dwarf_Die *unit, uint64_t address, struct table_rows *ret)
{
	size_t low = 0, high;
	Dwarf_Lines *lines;

	ret->count = 0;
	if (dwarf_getsrclines(unit, &lines, &high))
		return 0;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (row_address(lines, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- && row_address(lines, low) == address && ret->count < ARRAY_SIZE(ret->items)) {
		struct table_row *row = &ret->items[ret->count];
		Dwarf_Line *line = dwarf_onesrcline(lines, low);
		bool is_end;
		int err;

		if (dwarf_lineendsequence(line, &is_end) || is_end ||
		    dwarf_linecol(line, &row->column) ||
		    dwarf_linebeginstatement(line, &row->is_statement))
			continue;
		err = position_of(sources, unit, line, &row->position);
		if (err)
			return err;
		ret->count++;
	}
	return 0;
}

int sources_find(struct sources *sources, const char *path, Dwarf_Die *unit, size_t *index)
{
	const struct unit_files *files = map_get(&sources->first_units, map_key(path), 0);

	for (size_t i = 0; files && i < files->count; i++) {
		const char *found = files->paths[i] ?:
						      tree_path(&files->roots, file_name(files, i));

		if (!found)
			return -ENOMEM;
		if (found == path) {
			*unit = files->unit;
			*index = i;
			return 1;
		}
	}
	return 0;
}

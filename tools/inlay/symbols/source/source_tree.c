// SPDX-License-Identifier: GPL-2.0-only
/* Finds source files, reads them, and keeps them. */
#include "symbols/source/source_tree.h"

#include <limits.h>
#include <sys/stat.h>

#include "symbols/source/difference.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/text/prefix.h"

/* The largest header of the kernel has 24 MB. */
#define MAX_SOURCE_SIZE (64 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct kept_file {
	struct source_file file;
	char *text;
	bool is_proven; /* to be the file that was compiled */
	bool is_told;
};

struct source_tree {
	struct symbols *symbols;
	struct strlist dirs;
	bool is_named; /* by the user */
	struct map files; /* by name */
	struct arena arena;
};

static int add_named_dirs(struct source_tree *tree, const struct strlist *dirs)
{
	int err = 0;

	for (size_t i = 0; !err && i < dirs->count; i++) {
		struct stat status;

		if (stat(dirs->items[i], &status))
			return log_errno("--source %s", dirs->items[i]);
		if (!S_ISDIR(status.st_mode))
			return log_fail(
				-ENOTDIR,
				"--source %s: not a directory; name the top of the source tree",
				dirs->items[i]);
		err = strlist_add(&tree->dirs, dirs->items[i]);
	}
	return err;
}

static __printf(2, 3) int add_dir(struct source_tree *tree, const char *format, ...)
{
	const char *dir;
	va_list args;

	va_start(args, format);
	dir = intern_vprintf(format, args);
	va_end(args);
	return dir ? strlist_add(&tree->dirs, dir) : -ENOMEM;
}

/* A build with O= links to its source, and keeps the generated files itself. */
static int add_build_dir(struct source_tree *tree, const char *dir, int len)
{
	int err = add_dir(tree, "%.*s/source", len, dir);

	return err ? err : add_dir(tree, "%.*s", len, dir);
}

static const char *compilation_dir(const struct object *object)
{
	Dwarf_Die unit;

	if (dwarf_get_units(object->image->dwarf, NULL, &(Dwarf_CU *){ NULL }, NULL, NULL, &unit,
			    NULL))
		return NULL;
	return die_string(&unit, DW_AT_comp_dir);
}

static int add_usual_dirs(struct source_tree *tree)
{
	const struct kernel *kernel = tree->symbols ? symbols_kernel(tree->symbols) : NULL;
	int err = 0;

	if (kernel && kernel->vmlinux) {
		const char *path = kernel->vmlinux->image->path, *slash = strrchr(path, '/');
		const char *built_in = compilation_dir(kernel->vmlinux);

		err = slash ? add_build_dir(tree, path, (int)(slash - path)) :
			      add_build_dir(tree, ".", 1);
		if (!err && built_in)
			err = add_build_dir(tree, built_in, INT_MAX);
	}
	if (!err && kernel && kernel->info->release) {
		err = add_dir(tree, "/lib/modules/%s/source", kernel->info->release);
		if (!err)
			err = add_dir(tree, "/lib/modules/%s/build", kernel->info->release);
	}
	return err ? err : add_dir(tree, ".");
}

int source_tree_new(const struct strlist *dirs, struct symbols *symbols, struct source_tree **ret)
{
	struct source_tree *tree __cleanup(source_tree_release) = calloc(1, sizeof(*tree));
	int err;

	if (!tree)
		return -ENOMEM;
	tree->symbols = symbols;
	tree->is_named = dirs->count;
	err = tree->is_named ? add_named_dirs(tree, dirs) : add_usual_dirs(tree);
	if (!err)
		*ret = take(tree);
	return err;
}

void source_tree_free(struct source_tree *tree)
{
	if (!tree)
		return;
	map_for_each(entry, &tree->files) {
		struct kept_file *kept = entry->value;

		free(kept->file.lines);
		free(kept->text);
	}
	map_clear(&tree->files);
	arena_clear(&tree->arena);
	strlist_clear(&tree->dirs);
	free(tree);
}

static int split_lines(struct source_file *file, char *text, size_t len)
{
	char *end = text + len;
	size_t capacity = 0;

	if (starts_with(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	while (text < end) {
		char *line_end = memchr(text, '\n', end - text) ?: end;

		if (array_reserve(&file->lines, &capacity, file->nr_lines + 1))
			return -ENOMEM;
		file->lines[file->nr_lines++] = text;
		if (line_end > text && line_end[-1] == '\r')
			line_end[-1] = '\0';
		*line_end = '\0';
		text = line_end + 1;
	}
	return 0;
}

/* To find no file at @dir is no error. */
static int try_dir(struct kept_file *kept, const char *dir, const char *name)
{
	char path[PATH_MAX];
	struct stat status;
	ssize_t len;

	if (snprintf(path, sizeof(path), "%s/%s", dir, name) >= (int)sizeof(path) ||
	    stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    status.st_size > MAX_SOURCE_SIZE)
		return 0;
	len = file_read_all(path, &kept->text);
	if (len < 0)
		return len == -ENOMEM ? -ENOMEM : 0;
	kept->file.path = intern(path);
	return kept->file.path ? split_lines(&kept->file, kept->text, len) : -ENOMEM;
}

/* A file outside the kernel tree has its whole path, of which a named tree may have the end. */
static int find_outsider(const struct source_tree *tree, struct kept_file *kept)
{
	const char *name = kept->file.name;
	int err = 0;

	for (const char *tail = name; tree->is_named && tail; tail = strchr(tail + 1, '/')) {
		for (size_t i = 0; !err && !kept->text && i < tree->dirs.count; i++)
			err = try_dir(kept, tree->dirs.items[i], tail + 1);
	}
	return err || kept->text ? err : try_dir(kept, "", name + 1);
}

static int find_file(const struct source_tree *tree, struct kept_file *kept)
{
	int err = 0;

	if (kept->file.name[0] == '/')
		return find_outsider(tree, kept);
	for (size_t i = 0; !err && !kept->text && i < tree->dirs.count; i++)
		err = try_dir(kept, tree->dirs.items[i], kept->file.name);
	return err;
}

static int open_file(const struct source_tree *tree, struct kept_file *kept)
{
	int result = find_file(tree, kept);

	if (!result && kept->text && tree->symbols)
		result = difference_from_dwarf(symbols_kernel(tree->symbols), &kept->file);
	kept->is_proven = result > 0;
	return min(result, 0);
}

int source_tree_get(struct source_tree *tree, const char *name, const struct function *function,
		    const struct source_file **ret)
{
	struct kept_file *kept = map_get_or_new(&tree->files, map_key(name), 0, &tree->arena,
						sizeof(*kept));
	int err = 0;

	if (!kept)
		return -ENOMEM;
	if (!kept->file.name) {
		kept->file.name = name;
		err = open_file(tree, kept);
	}
	if (!err && kept->text && !kept->is_proven && function && function->file == name)
		err = difference_from_definition(&kept->file, function->source_name,
						 function->line);
	if (!err)
		*ret = &kept->file;
	return err;
}

void source_tree_warn(struct source_tree *tree, const struct source_file *file)
{
	struct kept_file *kept = map_get(&tree->files, map_key(file->name), 0);

	if (kept->is_told || (file->path && !file->difference))
		return;
	kept->is_told = true;
	if (file->path)
		log_warning(
			"%s differs from the file that was compiled: %s\n"
			"the lines shown may be the wrong ones; name the right tree with --source",
			file->path, file->difference);
	else if (tree->is_named)
		log_warning("cannot read %s under %s; --source names the top of the source tree",
			    file->name, tree->dirs.items[0]);
	else
		log_note("cannot find %s; name the source tree with --source", file->name);
}

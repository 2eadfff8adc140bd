// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/diff_inputs.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/intern.h"
#include "util/log.h"
#include "util/prefix.h"
#include "util/writer.h"

DEFINE_RELEASE(directory_release, DIR *, closedir)

static bool is_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool is_left_out(const char *name)
{
	/* What record keeps of an earlier series, and what diff writes. */
	static const char *const suffixes[] = { ".old", ".svg", ".json", ".md" };
	const char *suffix = strrchr(name, '.');

	for (size_t i = 0; suffix && i < ARRAY_SIZE(suffixes); i++) {
		if (!strcmp(suffix, suffixes[i]))
			return true;
	}
	return name[0] == '.';
}

/* A link such as "latest" must not make one run count twice. */
static bool is_second_name(DIR *directory, const char *name)
{
	char target[NAME_MAX + sizeof("./")] = {};
	const char *sibling = target;

	if (readlinkat(dirfd(directory), name, target, sizeof(target) - 1) < 0)
		return false;
	if (starts_with(sibling, "./"))
		sibling += strlen("./");
	return !strchr(sibling, '/') && !is_left_out(sibling) &&
	       !faccessat(dirfd(directory), sibling, F_OK, 0);
}

static int add_entry(struct listing *listing, const char *directory, const char *name)
{
	struct writer joined __cleanup(writer_clear) = {};
	const char *path;

	writer_printf(&joined, "%s%s%s", directory,
		      directory[strlen(directory) - 1] == '/' ? "" : "/", name);
	path = writer_string(&joined) ? intern(joined.data) : NULL;
	if (!path)
		return -ENOMEM;
	return strlist_add(is_directory(path) ? &listing->benchmarks : &listing->runs, path);
}

static int order_paths(const void *left, const void *right)
{
	return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

int listing_read(const char *path, struct listing *ret)
{
	DIR *directory __cleanup(directory_release) = NULL;
	const struct dirent *entry;

	if (!strcmp(path, "-"))
		return strlist_add(&ret->runs, path);
	if (access(path, F_OK))
		return log_errno("cannot open %s", path);
	if (!is_directory(path))
		return strlist_add(&ret->runs, path);

	directory = opendir(path);
	if (!directory)
		return log_errno("cannot open %s", path);
	for (errno = 0; (entry = readdir(directory)); errno = 0) {
		if (is_left_out(entry->d_name) || is_second_name(directory, entry->d_name))
			continue;
		if (add_entry(ret, path, entry->d_name))
			return -ENOMEM;
	}
	if (errno)
		return log_errno("cannot read %s", path);
	if (!ret->runs.count && !ret->benchmarks.count)
		return log_fail(-ENODATA, "%s holds no traces\nrecord --repeat fills a directory",
				path);

	array_sort(ret->runs.items, ret->runs.count, sizeof(char *), order_paths);
	array_sort(ret->benchmarks.items, ret->benchmarks.count, sizeof(char *), order_paths);
	return 0;
}

void listing_clear(struct listing *listing)
{
	strlist_clear(&listing->runs);
	strlist_clear(&listing->benchmarks);
}

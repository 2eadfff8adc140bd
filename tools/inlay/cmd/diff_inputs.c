// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/diff_inputs.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/intern.h"
#include "util/log.h"
#include "util/writer.h"

DEFINE_RELEASE(directory_release, DIR *, closedir)

static bool is_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool is_left_out(const char *name)
{
	const char *suffix = strrchr(name, '.');

	/* record keeps an earlier series under such names. */
	return name[0] == '.' || (suffix && !strcmp(suffix, ".old"));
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
		if (!is_left_out(entry->d_name) && add_entry(ret, path, entry->d_name))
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

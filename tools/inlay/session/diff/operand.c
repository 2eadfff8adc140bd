// SPDX-License-Identifier: GPL-2.0-only
#include "session/diff/operand.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/containers/intern.h"
#include "util/log.h"

DEFINE_RELEASE(directory_release, DIR *, closedir)

static bool is_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool is_left_out(const char *path)
{
	const char *name = basename(path), *suffix = strrchr(name, '.') ?: "";

	/* record keeps an earlier series under such names. */
	if (name[0] == '.' || !strcmp(suffix, ".old"))
		return true;
	/* And these are what diff writes. */
	return (!strcmp(suffix, ".svg") || !strcmp(suffix, ".json") || !strcmp(suffix, ".md")) &&
	       !is_directory(path);
}

/* A link such as "latest" must not make one run count twice. */
static bool is_second_name(const char *directory, const char *path)
{
	char *home __cleanup(memory_release) = realpath(directory, NULL);
	char *target __cleanup(memory_release) = realpath(path, NULL);

	if (!home || !target || is_left_out(target) || !strcmp(basename(target), basename(path)))
		return false;
	*strrchr(target, '/') = '\0';
	return !strcmp(target, home);
}

static int add_entry(struct operand *operand, const char *directory, const char *name)
{
	const char *path = intern_printf("%s%s%s", directory,
					 directory[strlen(directory) - 1] == '/' ? "" : "/", name);

	if (!path)
		return -ENOMEM;
	if (is_left_out(path) || is_second_name(directory, path))
		return 0;
	return strlist_add(is_directory(path) ? &operand->benchmarks : &operand->runs, path);
}

static int order_paths(const void *left, const void *right)
{
	return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

int operand_read(const char *path, struct operand *ret)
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

void operand_clear(struct operand *operand)
{
	strlist_clear(&operand->runs);
	strlist_clear(&operand->benchmarks);
}

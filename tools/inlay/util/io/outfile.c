// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/outfile.h"

#include <elf.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

#include "util/log.h"

#define FD_PATH "/proc/self/fd"

/* Creates an empty file beside the target, under a name that was free. */
static int open_temporary(struct outfile *file)
{
	char *name __cleanup(memory_release) = malloc(strlen(file->target) + sizeof(".XXXXXX"));
	int fd;

	if (!name)
		return -1;
	sprintf(name, "%s.XXXXXX", file->target);
	fd = mkostemp(name, O_CLOEXEC);
	if (fd >= 0)
		file->temporary = take(name);
	return fd;
}

/* A file without a name leaves nothing behind when a signal ends the process. */
static void prefer_unnamed(struct outfile *file, int *fd)
{
	char *copy __cleanup(memory_release) = strdup(file->target);
	int unnamed = -1;

	if (copy && !access(FD_PATH, X_OK))
		unnamed = open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	if (unnamed < 0)
		return;
	unlink(file->temporary);
	free(take(file->temporary));
	close(*fd);
	*fd = unnamed;
}

/* linkat() replaces nothing, so the file needs a temporary name for rename() after all. */
static int link_unnamed(struct outfile *file)
{
	char path[sizeof(FD_PATH) + 16];
	int placeholder = open_temporary(file);

	if (placeholder < 0)
		return -1;
	close(placeholder);
	snprintf(path, sizeof(path), FD_PATH "/%d", file->writer.fd);
	if (unlink(file->temporary))
		return -1;
	return linkat(AT_FDCWD, path, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/*
 * The file that a symbolic link names is replaced, not the link. realpath() also follows links that
 * fs.protected_symlinks forbids, so it must lead to the @existing file that the kernel found.
 */
static char *find_target(const char *path, const struct stat *existing)
{
	char *target __cleanup(memory_release) = existing ? realpath(path, NULL) : strdup(path);
	struct stat found;

	if (!target || !existing || (!lstat(target, &found) && is_same_file(&found, existing)))
		return take(target);
	errno = EAGAIN;
	return NULL;
}

static int open_beside(struct outfile *file, const char *path, const struct stat *existing,
		       mode_t mode)
{
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	file->target = find_target(path, existing);
	if (!file->target)
		return -1;
	/* This shows now, not after the run, whether the name can be had. */
	fd = open_temporary(file);
	if (fd < 0)
		return -1;
	prefer_unnamed(file, &fd);
	fchmod(fd, mode & ~mask & (existing ? existing->st_mode : mode));
	return fd;
}

/* As /dev/stdout is. Replacing that file would lose what >> was to keep. */
static bool is_standard_output(const struct stat *status)
{
	struct stat output;

	return !fstat(STDOUT_FILENO, &output) && is_same_file(&output, status);
}

int outfile_open(struct outfile *file, const char *path, mode_t mode)
{
	struct stat status;
	bool exists = path && !stat(path, &status);
	int fd;

	*file = (struct outfile){};
	if (!path || strcmp(path, "-") == 0 || (exists && is_standard_output(&status))) {
		writer_init(&file->writer, STDOUT_FILENO, "standard output");
		return 0;
	}

	if (!exists && errno != ENOENT)
		fd = -1;
	else if (exists && !S_ISREG(status.st_mode))
		fd = open(path, O_WRONLY | O_CLOEXEC);
	else
		fd = open_beside(file, path, exists ? &status : NULL, mode);
	if (fd < 0)
		return log_errno("cannot create %s", path);
	writer_init(&file->writer, fd, path);
	return 0;
}

int outfile_spare(const char *path, const char *input)
{
	struct stat written, source;

	if (!path || !input || !strcmp(path, "-") || stat(path, &written) ||
	    !S_ISREG(written.st_mode))
		return 0;
	if ((strcmp(input, "-") ? stat(input, &source) : fstat(STDIN_FILENO, &source)) ||
	    !is_same_file(&written, &source))
		return 0;
	return log_fail(-EEXIST,
			"%s is an input, and would be lost\nname another file for the output",
			path);
}

static bool is_elf_file(const char *path)
{
	int fd __cleanup(fd_release) = -1;
	char magic[SELFMAG];
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_size < SELFMAG)
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	return fd >= 0 && read(fd, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

int outfile_spare_debuginfo(const char *path, const struct strlist *inputs)
{
	int err = 0;

	for (size_t i = 0; i < inputs->count && !err; i++)
		err = outfile_spare(path, inputs->items[i]);
	if (err || !path || !strcmp(path, "-") || !is_elf_file(path))
		return err;
	return log_fail(-EEXIST,
			"%s is an ELF file, and would be lost\nname another file for the output",
			path);
}

int outfile_commit(struct outfile *file)
{
	int err = writer_flush(&file->writer);

	if (err || !file->target)
		return err;
	/* Some file systems report a full disk only here. */
	if ((fsync(file->writer.fd) && errno != EINVAL) ||
	    (!file->temporary && link_unnamed(file)) || rename(file->temporary, file->target))
		return log_errno("cannot write %s", file->writer.name);
	free(take(file->temporary));
	return 0;
}

void outfile_discard(struct outfile *file)
{
	if (file->writer.name && file->writer.fd != STDOUT_FILENO)
		close(file->writer.fd);
	if (file->temporary)
		unlink(file->temporary);
	free(take(file->temporary));
	free(take(file->target));
	writer_clear(&file->writer);
}

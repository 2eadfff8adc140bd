// SPDX-License-Identifier: GPL-2.0-only
#include "util/outfile.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "util/log.h"

static int open_beside(struct outfile *file, const char *path, mode_t mode)
{
	char *temporary __cleanup(memory_release) = NULL;
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	/* Replace the file that a symbolic link names, not the link. */
	file->target = realpath(path, NULL) ?: strdup(path);
	temporary = file->target ? malloc(strlen(file->target) + sizeof(".XXXXXX")) : NULL;
	if (!temporary)
		return -1;
	sprintf(temporary, "%s.XXXXXX", file->target);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd >= 0) {
		fchmod(fd, mode & ~mask);
		file->temporary = take(temporary);
	}
	return fd;
}

int outfile_open(struct outfile *file, const char *path, mode_t mode)
{
	struct stat status;
	int fd;

	*file = (struct outfile){};
	if (!path || strcmp(path, "-") == 0) {
		writer_init(&file->writer, STDOUT_FILENO, "standard output");
		return 0;
	}

	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		fd = open(path, O_WRONLY | O_CLOEXEC);
	else
		fd = open_beside(file, path, mode);
	if (fd < 0)
		return log_errno("cannot create %s", path);
	writer_init(&file->writer, fd, path);
	return 0;
}

int outfile_commit(struct outfile *file)
{
	int err = writer_flush(&file->writer);

	if (err || !file->temporary)
		return err;
	/* Some file systems report a full disk only here. */
	if ((fsync(file->writer.fd) && errno != EINVAL) || rename(file->temporary, file->target))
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

// SPDX-License-Identifier: GPL-2.0-only
#include "session/record/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "format/dat/writer.h"
#include "util/io/outfile.h"
#include "util/log.h"

/* Recordings hold kernel addresses. */
#define RECORDING_MODE 0600

static char *with_suffix(const char *path, const char *suffix)
{
	char *name;

	return asprintf(&name, "%s%s", path, suffix) < 0 ? NULL : name;
}

int record_file_retire(const char *path)
{
	char *old __cleanup(memory_release) = with_suffix(path, ".old");

	if (!old)
		return -ENOMEM;
	if (rename(path, old) && errno != ENOENT)
		return log_errno("cannot rename %s to %s", path, old);
	return 0;
}

/* What a crash left may be the only record of that crash. */
static int retire_part(const char *path)
{
	int fd __cleanup(fd_release) = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT)
		return 0;
	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return log_fail(-EBUSY,
				"another inlay is recording into %s\nchoose another name with -o",
				path);
	log_note("keeping the unfinished %s as %s.old", path, path);
	return record_file_retire(path);
}

int record_file_open(struct record_file *file, const char *path)
{
	struct stat status;
	int err;

	if (!*path || strcmp(path, "-") == 0 || (!stat(path, &status) && !S_ISREG(status.st_mode)))
		return log_fail(-EINVAL,
				"cannot record into '%s': a trace.dat must be a regular file\n"
				"name one with -o",
				path);
	*file = (struct record_file){ path, with_suffix(path, ".part"), -1 };
	err = file->part_path ? retire_part(file->part_path) : -ENOMEM;
	if (err)
		return err;
	file->part_fd = open(file->part_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
			     RECORDING_MODE);
	if (file->part_fd < 0)
		return log_errno("cannot create %s", file->part_path);
	flock(file->part_fd, LOCK_EX | LOCK_NB);
	return 0;
}

/* Better not to try than to fill the disk for everyone. */
static bool has_room_for_copy(int fd)
{
	struct statvfs disk;
	struct stat status;

	return fstat(fd, &status) || fstatvfs(fd, &disk) || !disk.f_blocks ||
	       (uint64_t)disk.f_bavail * disk.f_frsize >= (uint64_t)status.st_size;
}

static int write_dat(const struct record_file *file, const char *cmdlines)
{
	struct outfile out __cleanup(outfile_discard) = {};
	int err = has_room_for_copy(file->part_fd) ? 0 : -ENOSPC;

	if (!err) {
		err = outfile_open(&out, file->path, RECORDING_MODE);
		if (err)
			return err;
		err = dat_write(file->part_fd, cmdlines, out.writer.fd);
	}
	/* The earlier file must keep its name until the new one is safe. */
	if (!err && fsync(out.writer.fd) && errno != EINVAL)
		err = -errno;
	if (err)
		return log_fail(err, "cannot write %s: %s", file->path, strerror(-err));
	err = out.target ? record_file_retire(out.target) : 0;
	if (err)
		return err;
	return outfile_commit(&out);
}

int record_file_commit(struct record_file *file, const char *cmdlines)
{
	int err = write_dat(file, cmdlines);

	if (err)
		return log_fail(err, "the recording is kept as %s, which every inlay command reads",
				file->part_path);
	record_file_remove(file);
	return 0;
}

void record_file_remove(const struct record_file *file)
{
	unlink(file->part_path);
}

void record_file_close(struct record_file *file)
{
	if (file->part_path)
		fd_release(&file->part_fd);
	free(take(file->part_path));
}

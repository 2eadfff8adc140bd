// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/file.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>

#include "util/io/writer.h"
#include "util/log.h"

#define READ_SIZE ((size_t)64 << 10)

int file_write_all(int fd, const void *data, size_t len)
{
	const char *at = data;

	while (len) {
		ssize_t written = write(fd, at, len);

		if (written >= 0) {
			at += written;
			len -= written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return -errno;
		}
	}
	return 0;
}

int file_read_at(int fd, void *data, size_t len, uint64_t offset)
{
	for (size_t done = 0; done < len;) {
		ssize_t got = pread(fd, (char *)data + done, len - done, offset + done);

		if (got > 0)
			done += got;
		else if (!got)
			return -ENODATA;
		else if (errno != EINTR)
			return -errno;
	}
	return 0;
}

ssize_t file_read_all(const char *path, char **ret)
{
	int fd __cleanup(fd_release) = open(path, O_RDONLY | O_CLOEXEC);
	struct writer text __cleanup(writer_clear) = {};

	if (fd < 0)
		return -errno;
	for (;;) {
		char *room = writer_reserve(&text, READ_SIZE);
		ssize_t got;

		if (!room)
			return -ENOMEM;
		got = read(fd, room, READ_SIZE);
		if (got > 0) {
			text.len += got;
		} else if (!got) {
			*room = '\0';
			*ret = take(text.data);
			return text.len;
		} else if (errno != EINTR) {
			return -errno;
		}
	}
}

static int open_temporary_in(const char *directory)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/inlay.XXXXXX", directory);
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return -errno;
	unlink(path);
	return fd;
}

int file_open_temporary(void)
{
	const char *chosen = getenv("TMPDIR");
	/* /tmp is often in memory, and these files can be large. */
	const char *directory = chosen && *chosen ? chosen : "/var/tmp";
	int fd = open_temporary_in(directory);

	if (fd < 0 && directory != chosen) {
		directory = "/tmp";
		fd = open_temporary_in(directory);
	}
	if (fd < 0)
		return log_fail(fd,
				"cannot make a temporary file in %s: %s\n"
				"set TMPDIR to a writable directory",
				directory, strerror(-fd));
	return fd;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "support/memory_file.h"

#include <sys/mman.h>

#include "util/compiler.h"

const char *memory_file(const void *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0) {
		fd = memfd_create("input", MFD_CLOEXEC);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (fd < 0 || ftruncate(fd, 0) || pwrite(fd, data, size, 0) != (ssize_t)size) {
		perror("memory_file");
		abort();
	}
	return path;
}

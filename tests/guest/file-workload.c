// SPDX-License-Identifier: GPL-2.0-only
/*
 * file-workload ROUNDS [DIRECTORY]: a fixed sequence of file operations, by default in /tmp.
 * Prints the nanoseconds that the rounds took.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"

static void run_round(const char *path, const char *missing)
{
	static char data[8192];
	struct stat status;
	int fd = open(path, O_RDWR | O_CREAT, 0600);

	if (fd < 0 || write(fd, data, sizeof(data)) != sizeof(data) ||
	    pread(fd, data, 4096, 0) != 4096 || fstat(fd, &status) || fsync(fd) || close(fd))
		err(1, "%s", path);
	if (open(missing, O_RDONLY) >= 0)
		errx(1, "%s exists", missing);
	if (unlink(path))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	const char *directory = argc > 2 ? argv[2] : "/tmp";
	char path[4096], missing[4096];
	uint64_t start;

	if (argc < 2)
		errx(2, "usage: file-workload ROUNDS [DIRECTORY]");
	snprintf(path, sizeof(path), "%s/file-%d", directory, getpid());
	snprintf(missing, sizeof(missing), "%s/missing", directory);

	start = clock_now_ns();
	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--)
		run_round(path, missing);
	printf("%" PRIu64 "\n", clock_now_ns() - start);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * pipe-workload ROUNDS: pipes, sockets, mappings and page faults in one task, which never sleeps.
 * Prints the nanoseconds that the rounds took.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/clock.h"

static void pass_through(const int ends[2])
{
	static char data[1024];

	if (write(ends[1], data, sizeof(data)) != sizeof(data) ||
	    read(ends[0], data, sizeof(data)) != sizeof(data) || close(ends[0]) || close(ends[1]))
		err(1, "cannot pass data");
}

static void run_round(size_t page_size)
{
	volatile char *memory;
	int ends[2];

	if (pipe(ends))
		err(1, "pipe");
	pass_through(ends);
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		err(1, "socketpair");
	pass_through(ends);

	memory = mmap(NULL, 2 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		      0);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	memory[0] = memory[page_size] = 1;
	munmap((void *)memory, 2 * page_size);
}

int main(int argc, char **argv)
{
	size_t page_size = sysconf(_SC_PAGESIZE);
	uint64_t start;

	if (argc != 2)
		errx(2, "usage: pipe-workload ROUNDS");
	start = clock_now_ns();
	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--)
		run_round(page_size);
	printf("%" PRIu64 "\n", clock_now_ns() - start);
	return 0;
}

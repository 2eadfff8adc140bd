// SPDX-License-Identifier: GPL-2.0-only
/* What nearly empty pages take in the stream, and of --max-size. */
#include "capture/recorder/spool.h"

#include "support/events.h"
#include "support/tap.h"

#define NR_CPUS 128
#define READ_SIZE 96

/* Spools one small read of each CPU for @nr_rounds. Returns how much the stream grew. */
static uint64_t trickle(struct spool *spool, unsigned int nr_rounds, uint64_t max_size)
{
	char *page __cleanup(memory_release) = must(calloc(1, getpagesize()));
	struct spool_lane lanes[NR_CPUS] = {};
	uint64_t size;

	*spool = (struct spool){ .fd = memory_fd(), .name = "spool" };
	if (part_writer_new(spool->fd, &spool->part))
		abort();
	spool_set_limit(spool, max_size);
	memset(page, 1, READ_SIZE);
	for (unsigned int i = 0; i < nr_rounds * NR_CPUS; i++) {
		lanes[i % NR_CPUS].cpu = i % NR_CPUS;
		if (spool_pages(spool, &lanes[i % NR_CPUS], page, getpagesize()))
			abort();
	}
	size = part_writer_size(spool->part) - PART_SIGNATURE_SIZE;
	part_writer_free(spool->part);
	close(spool->fd);
	return size;
}

int main(void)
{
	uint64_t page_each = (uint64_t)NR_CPUS * getpagesize();
	struct spool spool;

	is_int(trickle(&spool, 10, 0), 10 * NR_CPUS * (CHUNK_HEADER_SIZE + READ_SIZE),
	       "a read takes its bytes and a header");
	trickle(&spool, 10, 2 * page_each);
	ok(!spool.at_max_size, "reads that will share a page count as one");
	trickle(&spool, 1, page_each / 2);
	ok(spool.at_max_size, "but that page counts whole, as the trace.dat must fit too");
	return done_testing();
}

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/spool.h"

#include <sys/statvfs.h>

#include "format/ringbuf/subbuf.h"
#include "util/log.h"

/* What is left free for the rest of the machine: a twentieth of the disk, within these bounds. */
#define MIN_RESERVE (256ULL << 10)
#define MAX_RESERVE (256ULL << 20)
#define RESERVE_SHARE 20
/* For the statistics and facts that follow the last page. */
#define TRAILER_SHARE 64

void spool_set_limit(struct spool *spool, uint64_t max_size)
{
	uint64_t used = part_writer_size(spool->part) + max_size / TRAILER_SHARE;

	/* The kernel's symbols alone can be larger than a small limit. */
	spool->room = max_size ? min(max_size - min(used, max_size / 2), (uint64_t)INT64_MAX) :
				 INT64_MAX;
}

static bool disk_has_room(int fd, size_t len)
{
	struct statvfs disk;
	uint64_t reserve;

	/* A tmpfs without a limit has no blocks. */
	if (fstatvfs(fd, &disk) || !disk.f_blocks)
		return true;
	reserve = (uint64_t)disk.f_blocks * disk.f_frsize / RESERVE_SHARE;
	reserve = min(max(reserve, MIN_RESERVE), MAX_RESERVE);
	return (uint64_t)disk.f_bavail * disk.f_frsize >= len + reserve;
}

static bool is_full_disk(int err)
{
	return err == -ENOSPC || err == -EDQUOT || err == -EFBIG;
}

int spool_report(const struct spool *spool, int err)
{
	if (!err || err == -ENOMEM)
		return err;
	return log_fail(err, "cannot write %s: %s%s", spool->name, strerror(-err),
			is_full_disk(err) ? "\nmake room, or use another disk (-o, or TMPDIR)" :
					    "");
}

int spool_check(struct spool *spool, int err)
{
	if (!is_full_disk(err))
		return spool_report(spool, err);
	spool->disk_full = true;
	return 0;
}

/* What a chunk adds to the .part or to the trace.dat, in which a trimmed page may start a page. */
static size_t charge(struct spool_lane *lane, size_t len)
{
	size_t page_size = getpagesize(), rest = len % page_size, cost = len - rest;

	if (cost)
		lane->paid = 0;
	if (!rest)
		return cost + CHUNK_HEADER_SIZE;
	rest += CHUNK_HEADER_SIZE;
	if (rest > lane->paid) {
		lane->paid = max(page_size, rest);
		cost += lane->paid;
	}
	lane->paid -= rest;
	return cost;
}

static int spool_chunk(struct spool *spool, struct spool_lane *lane, const void *pages, size_t len)
{
	int64_t room, cost = charge(lane, len);

	if (!len || spool_is_closed(spool))
		return 0;
	if (!disk_has_room(spool->fd, len))
		return spool_check(spool, -ENOSPC);

	room = atomic_fetch_sub(&spool->room, cost);
	if (room < cost) {
		spool->at_max_size = true;
		len = room > 0 ? min(len, (size_t)room) : 0;
		len -= len % getpagesize();
	}
	if (!len)
		return 0;
	return spool_check(spool,
			   part_write_pages(spool->part, lane->stream, lane->cpu, pages, len));
}

int spool_pages(struct spool *spool, struct spool_lane *lane, const void *pages, size_t len)
{
	for (size_t done = 0, stored; done < len;) {
		const char *chunk = (const char *)pages + done;
		int err;

		done += subbuf_next_chunk(chunk, len - done, getpagesize(), &stored);
		err = spool_chunk(spool, lane, chunk, stored);
		if (err)
			return err;
	}
	return 0;
}

int spool_side_chunk(struct spool *spool, enum chunk_type type, const void *block, size_t len)
{
	int64_t cost = CHUNK_HEADER_SIZE + len;

	if (!len || spool_is_closed(spool))
		return 0;
	if (!disk_has_room(spool->fd, len))
		return spool_check(spool, -ENOSPC);
	spool->at_max_size = atomic_fetch_sub(&spool->room, cost) < cost;
	if (spool->at_max_size)
		return 0;
	return spool_check(spool,
			   part_writer_append(spool->part, (struct chunk_header){ .type = type },
					      block, len));
}

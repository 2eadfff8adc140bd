// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/spool.h"

#include <sys/statvfs.h>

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

int spool_pages(struct spool *spool, enum part_stream stream, unsigned int cpu, const void *pages,
		size_t len)
{
	int64_t room;

	if (!len || spool_is_closed(spool))
		return 0;
	if (!disk_has_room(spool->fd, len))
		return spool_check(spool, -ENOSPC);

	room = atomic_fetch_sub(&spool->room, len + CHUNK_HEADER_SIZE);
	if (room < (int64_t)len) {
		spool->at_max_size = true;
		len = room > 0 ? room - room % getpagesize() : 0;
	}
	return len ? spool_check(spool, part_write_pages(spool->part, stream, cpu, pages, len)) : 0;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/ring.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

int ring_map(struct perf_ring *ring, int fd, size_t size, bool overwrite)
{
	/* The kernel overwrites if the reader has no way to say how far it has read. */
	int access = overwrite ? PROT_READ : PROT_READ | PROT_WRITE;
	void *pages = mmap(NULL, getpagesize() + size, access, MAP_SHARED, fd, 0);

	if (pages == MAP_FAILED)
		return -errno;
	*ring = (struct perf_ring){ fd, pages, (const char *)pages + getpagesize(), size };
	return 0;
}

void ring_unmap(struct perf_ring *ring)
{
	if (ring->control)
		munmap(ring->control, getpagesize() + ring->size);
	*ring = (struct perf_ring){};
}

static uint64_t read_head(const struct perf_ring *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static void copy_out(const struct perf_ring *ring, uint64_t from, size_t len, struct writer *out)
{
	size_t start = from & (ring->size - 1), before_end = min(len, ring->size - start);

	writer_bytes(out, ring->data + start, before_end);
	writer_bytes(out, ring->data, len - before_end);
}

void ring_drain(struct perf_ring *ring, struct writer *out)
{
	uint64_t head = read_head(ring), tail = ring->control->data_tail;

	/* A 32-bit kernel counts in a long. */
	copy_out(ring, tail, (unsigned long)(head - tail), out);
	__atomic_store_n(&ring->control->data_tail, head, __ATOMIC_RELEASE);
}

bool ring_copy_newest(struct perf_ring *ring, struct writer *out)
{
	unsigned long head, written;
	size_t len;

	ioctl(ring->fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1);
	/* The head counts down from 0. */
	head = read_head(ring);
	written = -head;
	/* A record that was begun before the pause may still be replacing the oldest ones. */
	len = min(written, ring->size - ring->size / 8);
	copy_out(ring, head, len, out);
	ioctl(ring->fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0);
	return len < written;
}

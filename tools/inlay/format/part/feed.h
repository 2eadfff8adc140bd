/* SPDX-License-Identifier: GPL-2.0-only */
/* The writer of a .part stream that is still growing, as its reader sees it. */
#ifndef INLAY_FORMAT_PART_FEED_H
#define INLAY_FORMAT_PART_FEED_H

#include <stdbool.h>
#include <stdint.h>

struct part_feed {
	/*
	 * Waits up to @timeout_ms, which may be 0, for the stream to grow past *@size, and sets that to
	 * part_writer_size(). Returns 0, 1 once that is final, or a negative errno that it reported.
	 * Called between batches too. The reader ignores signals: it reads until the feed ends.
	 */
	int (*wait)(void *context, int timeout_ms, uint64_t *size);
	/* Called when the reader is freed, but not if it failed to open. May be NULL. */
	void (*close)(void *context);
	void *context;
	bool discard; /* give the disk space of what was read back, by punching holes */
};

#endif

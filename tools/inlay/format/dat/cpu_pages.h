/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Moves one CPU's pages of one stream from a .part to their place in a trace.dat, joining those
 * that were trimmed. Nothing here reports its errors.
 */
#ifndef INLAY_FORMAT_DAT_CPU_PAGES_H
#define INLAY_FORMAT_DAT_CPU_PAGES_H

#include "format/ringbuf/subbuf.h"

/* What all CPUs share. */
struct page_mover {
	struct subbuf_layout layout;
	int part_fd;
	int dat_fd; /* -1 to find out only how much would be written */
	uint8_t *buffer;
	size_t buffer_size; /* at least a page */
};

/* Start with zeros, and free "held" in the end. */
struct cpu_pages {
	uint64_t next; /* where its next page goes */
	uint8_t *held; /* room for a page that more records may join */
	bool is_holding, has_end_time;
	uint64_t end_time;
};

/* Takes the body of a CHUNK_PAGES. */
int cpu_pages_add(struct cpu_pages *pages, const struct page_mover *mover, uint64_t offset,
		  size_t size);
/* Writes the page that is held back, if any. */
int cpu_pages_flush(struct cpu_pages *pages, const struct page_mover *mover);

#endif

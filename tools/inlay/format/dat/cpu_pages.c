// SPDX-License-Identifier: GPL-2.0-only
#include "format/dat/cpu_pages.h"

#include <errno.h>

#include "util/io/file.h"

static int put(struct cpu_pages *pages, const struct page_mover *mover, const void *data,
	       size_t len)
{
	uint64_t place = pages->next;

	pages->next += len;
	if (mover->dat_fd < 0)
		return 0;
	if (lseek(mover->dat_fd, place, SEEK_SET) < 0)
		return -errno;
	return file_write_all(mover->dat_fd, data, len);
}

int cpu_pages_flush(struct cpu_pages *pages, const struct page_mover *mover)
{
	if (!pages->is_holding)
		return 0;
	pages->is_holding = false;
	return put(pages, mover, pages->held, mover->layout.page_size);
}

static int add_whole(struct cpu_pages *pages, const struct page_mover *mover, uint64_t offset,
		     size_t size)
{
	int err = cpu_pages_flush(pages, mover);

	for (size_t done = 0; !err && done < size; done += mover->buffer_size) {
		size_t len = min(size - done, mover->buffer_size);

		if (mover->dat_fd >= 0)
			err = file_read_at(mover->part_fd, mover->buffer, len, offset + done);
		if (!err)
			err = put(pages, mover, mover->buffer, len);
	}
	return err;
}

static int hold(struct cpu_pages *pages, const struct page_mover *mover, const uint8_t *page)
{
	int err = cpu_pages_flush(pages, mover);

	if (err)
		return err;
	if (!pages->held)
		pages->held = malloc(mover->layout.page_size);
	if (!pages->held)
		return -ENOMEM;
	memcpy(pages->held, page, mover->layout.page_size);
	pages->is_holding = true;
	return 0;
}

static int add_trimmed(struct cpu_pages *pages, const struct page_mover *mover, uint64_t offset,
		       size_t size)
{
	uint8_t *page = mover->buffer;
	int err = file_read_at(mover->part_fd, page, size, offset);
	uint64_t end_time = 0;
	bool has_end_time;

	if (err)
		return err;
	memset(page + size, 0, mover->layout.page_size - size);
	has_end_time = subbuf_end_time(&mover->layout, page, &end_time);
	if (!pages->is_holding || !pages->has_end_time || !has_end_time ||
	    !subbuf_append(&mover->layout, pages->held, pages->end_time, page))
		err = hold(pages, mover, page);
	pages->has_end_time = has_end_time;
	pages->end_time = end_time;
	return err;
}

int cpu_pages_add(struct cpu_pages *pages, const struct page_mover *mover, uint64_t offset,
		  size_t size)
{
	size_t rest = size % mover->layout.page_size, whole = size - rest;
	int err = whole ? add_whole(pages, mover, offset, whole) : 0;

	if (err || !rest)
		return err;
	return add_trimmed(pages, mover, offset + whole, rest);
}

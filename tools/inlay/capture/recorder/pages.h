/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running kernel's sub-buffers, and the formats of the calls in them. */
#ifndef INLAY_CAPTURE_RECORDER_PAGES_H
#define INLAY_CAPTURE_RECORDER_PAGES_H

#include "capture/tracefs/tracing.h"
#include "format/ringbuf/record_format.h"

struct page_format {
	struct subbuf_layout layout;
	struct record_formats records;
};

/* Reports its errors. */
int page_format_load(struct tracing *tracing, struct page_format **ret);
void page_format_free(struct page_format *format);
DEFINE_RELEASE(page_format_release, struct page_format *, page_format_free)

/* Reads one sub-buffer from a trace_pipe_raw that does not block. Returns 1, 0 or a negative errno. */
int page_read(int fd, void *page);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* A look into the running kernel's sub-buffers, for the few decisions that capture makes on them. */
#ifndef INLAY_CAPTURE_RECORDER_PAGES_H
#define INLAY_CAPTURE_RECORDER_PAGES_H

#include <stdint.h>

#include "capture/tracefs/tracing.h"

struct page_format;

/* Reports its errors. */
int page_format_load(struct tracing *tracing, struct page_format **ret);
void page_format_free(struct page_format *format);
DEFINE_RELEASE(page_format_release, struct page_format *, page_format_free)

/* Reads one sub-buffer from a trace_pipe_raw that does not block. Returns 1, 0 or a negative errno. */
int page_read(int fd, void *page);
/* No record on the page is earlier. */
uint64_t page_time(const void *page);
/* Empties @page, and marks it as coming after a gap in which no record was lost. */
void page_make_gap(const struct page_format *format, void *page);

enum page_record_kind {
	PAGE_RECORD_ENTRY,
	PAGE_RECORD_EXIT,
	PAGE_RECORD_OTHER,
};

struct page_record {
	enum page_record_kind kind;
	uint64_t time;
	uint64_t duration; /* of an exit */
};

/* For one thread. */
struct page_cursor;

int page_cursor_new(const struct page_format *format, struct page_cursor **ret);
void page_cursor_free(struct page_cursor *cursor);
DEFINE_RELEASE(page_cursor_release, struct page_cursor *, page_cursor_free)

/* Returns whether records were lost before @page. */
bool page_cursor_load(struct page_cursor *cursor, void *page);
bool page_cursor_next(struct page_cursor *cursor, struct page_record *ret);

/*
 * Removes the records before @time from @page, unless it marks a loss, and adds their number to
 * *@nr_removed. Returns whether there is anything left.
 */
bool page_trim(struct page_cursor *cursor, void *page, uint64_t time, uint64_t *nr_removed);

#endif

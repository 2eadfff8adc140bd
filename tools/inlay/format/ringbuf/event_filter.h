/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's language of event filters, for records that the kernel has not filtered. */
#ifndef INLAY_FORMAT_RINGBUF_EVENT_FILTER_H
#define INLAY_FORMAT_RINGBUF_EVENT_FILTER_H

#include "format/ringbuf/record_format.h"

struct event_filter;

/* Prepares @text for the records of @format. The result lies in @arena. Reports its errors. */
int event_filter_parse(const char *text, const struct format_file *format, struct arena *arena,
		       const struct event_filter **ret);
/* @cpu and @comm are those of the running task. @comm may be NULL. */
bool event_filter_passes(const struct event_filter *filter, const struct raw_record *record,
			 unsigned int cpu, const char *comm);

#endif

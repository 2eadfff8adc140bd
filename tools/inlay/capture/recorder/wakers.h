/* SPDX-License-Identifier: GPL-2.0-only */
/* Stores the names of the tasks that wake traced ones: their records hold only a pid. */
#ifndef INLAY_CAPTURE_RECORDER_WAKERS_H
#define INLAY_CAPTURE_RECORDER_WAKERS_H

#include "capture/recorder/pages.h"
#include "capture/recorder/spool.h"
#include "util/containers/idset.h"

/* Names the wakers in @len bytes of @pages that are not in @named, and adds them there. */
int wakers_name(struct idset *named, const struct page_format *format, const char *pages,
		size_t len, struct tracing *tracing, struct spool *spool);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps the latest records of calls, switches and wake-ups, and writes those around a spike as
 * pages. They are for trace-cmd, which cannot read spikes.
 */
#ifndef INLAY_CAPTURE_WATCH_EXCERPTS_H
#define INLAY_CAPTURE_WATCH_EXCERPTS_H

#include "capture/recorder/spool.h"
#include "capture/watch/events.h"

struct excerpts;

/* Takes @size bytes. Returns 0 or -ENOMEM. */
int excerpts_new(const struct subbuf_layout *layout, uint64_t size, struct excerpts **ret);
void excerpts_free(struct excerpts *excerpts);
DEFINE_RELEASE(excerpts_release, struct excerpts *, excerpts_free)

/* Records come in the order of time. */
void excerpts_add(struct excerpts *excerpts, enum watch_event_type type, unsigned int cpu,
		  uint64_t time_ns, const struct subbuf_cursor *record);
/* Records were lost, so none before @until_ns is to be written. */
void excerpts_forget(struct excerpts *excerpts, uint64_t until_ns);
/* Writes the records since @from_ns that have not been written yet. Reports its errors. */
int excerpts_write(struct excerpts *excerpts, uint64_t from_ns, struct spool *spool);

#endif

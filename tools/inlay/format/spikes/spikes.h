/* SPDX-License-Identifier: GPL-2.0-only */
/* A spike as a recording stores it, which Documentation/formats.rst describes. It stands alone. */
#ifndef INLAY_FORMAT_SPIKES_SPIKES_H
#define INLAY_FORMAT_SPIKES_SPIKES_H

#include "format/bytes.h"
#include "trace/spike.h"
#include "util/containers/arena.h"

/* An interval's first number is its kind, with a bit for each field that follows. */
#define INTERVAL_KIND_MASK 7
#define INTERVAL_HAS_STACK 8
#define INTERVAL_HAS_WAKER 16
#define INTERVAL_HAS_WAKER_STACK 32
#define INTERVAL_HAS_INTERRUPT 64
#define INTERVAL_HAS_LOCK 128

#define STACK_INTERRUPTED 1
#define STACK_TRUNCATED 2

/* Returns 0 or -ENOMEM. */
int spike_encode(struct writer *out, const struct spike *spike);
/*
 * What *@ret points to lies in @arena, or is interned. Its intervals are cut to the time of the
 * call. Returns 0, -ENOMEM, or -EBADMSG if the data is damaged.
 */
int spike_decode(const void *data, size_t size, struct arena *arena, struct spike *ret);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the spikes of a recording, also while it is being made. */
#ifndef INLAY_FORMAT_SPIKES_READER_H
#define INLAY_FORMAT_SPIKES_READER_H

#include "format/recording.h"
#include "format/spikes/spikes.h"

/*
 * *@next is the offset from which to look, and 0 at first. Returns 1, 0 if no whole spike is left
 * for now, or an error that it reports. What *@ret points to lies in @arena.
 */
int spike_read_next(struct recording *recording, uint64_t *next, struct arena *arena,
		    struct spike *ret);

#endif

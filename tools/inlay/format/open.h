/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens a recording, whether it is a trace.dat or a .part. */
#ifndef INLAY_FORMAT_OPEN_H
#define INLAY_FORMAT_OPEN_H

#include "format/part/feed.h"
#include "format/recording.h"

/* How much of a file's start recording_matches() needs. */
#define RECORDING_MAGIC_SIZE PART_MAGIC_SIZE

/* Whether a file that starts with these bytes is one. Also true if it is cut inside its magic. */
bool recording_matches(const void *start, size_t len);
/* Reads the metadata into a new @recording. @feed is NULL for a file. Reports its errors. */
int recording_open(struct recording *recording, const struct part_feed *feed);
/* Frees @recording, opened or not. Accepts NULL. */
void recording_close(struct recording *recording);

#endif

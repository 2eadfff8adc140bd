/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the chunks of a .part, whole or still growing. */
#ifndef INLAY_FORMAT_PART_READER_H
#define INLAY_FORMAT_PART_READER_H

#include "format/part/feed.h"
#include "format/recording.h"

/* Reads the metadata into @recording. @feed is NULL for a file. Reports its errors. */
int part_open(struct recording *recording, const struct part_feed *feed);

#endif

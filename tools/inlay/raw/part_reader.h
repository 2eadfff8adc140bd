/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the chunks of a .part, whole or still growing. */
#ifndef INLAY_RAW_PART_READER_H
#define INLAY_RAW_PART_READER_H

#include "raw/part_feed.h"
#include "raw/recording.h"

/* Reads the metadata into @recording. @feed is NULL for a file. Reports its errors. */
int part_open(struct recording *recording, const struct part_feed *feed);

#endif

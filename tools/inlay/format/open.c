// SPDX-License-Identifier: GPL-2.0-only
#include "format/open.h"

#include "format/dat/dat.h"
#include "format/dat/reader.h"
#include "format/lane.h"
#include "format/part/reader.h"

static bool has_magic(const void *start, size_t len, const char *magic, size_t magic_size)
{
	return len && memcmp(start, magic, min(len, magic_size)) == 0;
}

bool recording_matches(const void *start, size_t len)
{
	return has_magic(start, len, PART_MAGIC, PART_MAGIC_SIZE) ||
	       has_magic(start, len, DAT_MAGIC, DAT_MAGIC_SIZE);
}

int recording_open(struct recording *recording, const struct part_feed *feed)
{
	char first = PART_MAGIC[0];
	int err = feed ? 0 : recording_read(recording, &first, 1, 0);

	if (err)
		return err == -ENODATA ? recording_cut_early(recording) : err;
	return first == PART_MAGIC[0] ? part_open(recording, feed) : dat_open(recording);
}

void recording_close(struct recording *recording)
{
	if (!recording)
		return;
	if (recording->ops)
		recording->ops->free(recording);
	for (size_t i = 0; i < recording->nr_lanes; i++)
		lane_free(recording->lanes[i]);
	recording_free(recording);
}

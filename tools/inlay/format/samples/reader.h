/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the samples of a recording, a block at a time. */
#ifndef INLAY_FORMAT_SAMPLES_READER_H
#define INLAY_FORMAT_SAMPLES_READER_H

#include "format/recording.h"
#include "format/samples/samples.h"

/* A zeroed reader is at the start. */
struct sample_reader {
	struct sample_decoder decoder;
	char *block;
	uint64_t block_offset, next; /* of chunks */
};

/*
 * Returns 1, 0 at the end, or an error that it reports. Damage that is only warned of is the end.
 * After the end it starts again.
 */
int sample_reader_next(struct sample_reader *reader, struct recording *recording,
		       struct sample *ret);
/* Leaves the reader at the start. */
void sample_reader_clear(struct sample_reader *reader);

#endif

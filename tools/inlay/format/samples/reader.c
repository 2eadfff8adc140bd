// SPDX-License-Identifier: GPL-2.0-only
#include "format/samples/reader.h"

/* Returns 1, 0 if no whole block is left, -EBADMSG, or an error that is reported. */
static int load_block(struct sample_reader *reader, struct recording *recording)
{
	struct chunk_header header = {};
	int err = 0;

	reader->next = max(reader->next, recording->samples_start);
	while (header.type != CHUNK_SAMPLES) {
		uint8_t bytes[CHUNK_HEADER_SIZE];

		if (reader->next >= recording->samples_end)
			return 0;
		reader->block_offset = reader->next;
		err = recording_read(recording, bytes, sizeof(bytes), reader->next);
		if (err)
			break;
		if (!chunk_header_decode(bytes, &header))
			return -EBADMSG;
		reader->next += CHUNK_HEADER_SIZE + (uint64_t)header.size;
	}
	free(take(reader->block));
	if (!err)
		err = recording_load(recording, header.size,
				     reader->block_offset + CHUNK_HEADER_SIZE, &reader->block);
	/* That the file is cut was said when it was opened. */
	if (err)
		return err == -ENODATA ? 0 : err;
	reader->decoder.block = (struct scanner){ reader->block, header.size };
	return 1;
}

int sample_reader_next(struct sample_reader *reader, struct recording *recording,
		       struct sample *ret)
{
	int found;

	while (!(found = sample_decode(&reader->decoder, &recording->info->sampling, ret))) {
		found = load_block(reader, recording);
		if (found <= 0)
			break;
	}
	if (found == -EBADMSG)
		found = recording_damaged(recording, reader->block_offset,
					  "samples that cannot be read, nor can those after them");
	if (found <= 0)
		sample_reader_clear(reader);
	return found;
}

void sample_reader_clear(struct sample_reader *reader)
{
	sample_decoder_clear(&reader->decoder);
	free(take(reader->block));
	reader->next = 0;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/join.h"

#include <errno.h>

#include "util/io/file.h"

static int copy_chunk(struct part_writer *part, int fd, struct chunk_header header, uint64_t offset)
{
	char *body __cleanup(memory_release) = malloc(header.size);
	int err = body ? file_read_at(fd, body, header.size, offset) : -ENOMEM;

	return err ? err : part_writer_append(part, header, body, header.size);
}

int part_join_samples(struct part_writer *part, int fd)
{
	struct chunk_header header = {};

	for (uint64_t offset = PART_SIGNATURE_SIZE; header.type != CHUNK_END;
	     offset += CHUNK_HEADER_SIZE + header.size) {
		uint8_t bytes[CHUNK_HEADER_SIZE];
		int err = file_read_at(fd, bytes, sizeof(bytes), offset);

		if (err)
			return err;
		if (!chunk_header_decode(bytes, &header))
			return -EINVAL;
		if (header.type == CHUNK_SAMPLING || header.type == CHUNK_SAMPLES ||
		    header.type == CHUNK_MODULE)
			err = copy_chunk(part, fd, header, offset + CHUNK_HEADER_SIZE);
		if (err)
			return err;
	}
	return 0;
}

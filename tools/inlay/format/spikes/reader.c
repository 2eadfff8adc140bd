// SPDX-License-Identifier: GPL-2.0-only
#include "format/spikes/reader.h"

#include "format/part/part.h"

/* Returns 1, or 0 for a spike that is damaged and has been warned of. */
static int load_spike(struct recording *recording, uint64_t offset, uint32_t size,
		      struct arena *arena, struct spike *ret)
{
	char *body __cleanup(memory_release) = NULL;
	int err = recording_load(recording, size, offset + CHUNK_HEADER_SIZE, &body);

	if (!err)
		err = spike_decode(body, size, arena, ret);
	if (err == -EBADMSG)
		return recording_damaged(recording, offset, "a spike that cannot be read");
	return err ? err : 1;
}

int spike_read_next(struct recording *recording, uint64_t *next, struct arena *arena,
		    struct spike *ret)
{
	int found = 0;

	*next = max(*next, recording->samples_start);
	while (!found && *next < recording->samples_end) {
		uint8_t bytes[CHUNK_HEADER_SIZE];
		struct chunk_header header;
		uint64_t offset = *next;

		found = recording_read(recording, bytes, sizeof(bytes), offset);
		if (found)
			break;
		if (!chunk_header_decode(bytes, &header))
			return recording_damaged(recording, offset,
						 "no chunk starts here, so spikes may be missing");
		*next += CHUNK_HEADER_SIZE + (uint64_t)header.size;
		if (header.type == CHUNK_SPIKE)
			found = load_spike(recording, offset, header.size, arena, ret);
	}
	if (found == -ENODATA)
		return recording_damaged(recording, recording->size,
					 "the file is cut short, so spikes may be missing");
	return found;
}

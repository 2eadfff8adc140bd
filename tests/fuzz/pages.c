// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as the sub-buffers of a recording whose metadata is sound. The first picks the layout. */
#include "fuzz/recording.h"
#include "support/events.h"
#include "support/synth.h"

#define PAGE_SIZE 256

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd __cleanup(fd_release) = memory_fd();
	struct synth synth;

	if (!size)
		return 0;
	fuzz_begin(data, 0);
	synth_start(&synth,
		    &(struct synth_kernel){ .era = (data[0] & 3) % 3,
					    .big_endian = data[0] & 4,
					    .is_32bit = data[0] & 8,
					    .function_stream = true,
					    .nr_cpus = 2,
					    .page_size = PAGE_SIZE },
		    fd);
	for (size_t i = 0; 1 + (i + 1) * PAGE_SIZE <= size; i++)
		part_write_pages(synth.part, i % 4 == 3, i % 4 == 1, data + 1 + i * PAGE_SIZE,
				 PAGE_SIZE);
	synth_finish(&synth, size & 1);
	read_twice(fd, data[0] >> 4);
	return 0;
}

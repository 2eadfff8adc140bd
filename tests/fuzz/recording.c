// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as a trace.dat or a .part. */
#include <fcntl.h>

#include "fuzz/fuzz.h"
#include "fuzz/recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd __cleanup(fd_release) = open(fuzz_begin(data, size), O_RDONLY);

	read_twice(fd, size % 16);
	return 0;
}

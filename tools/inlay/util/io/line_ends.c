// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/line_ends.h"

#include <errno.h>
#include <string.h>

bool line_ends_are_returns(const char *data, size_t len)
{
	len = min(len, (size_t)LINE_ENDS_DETECT_SIZE);
	return len && !memchr(data, '\n', len) && !memchr(data, '\0', len) &&
	       memchr(data, '\r', len - 1);
}

static int line_ends_run(struct converter *converter, struct converter_io *io)
{
	size_t len = min(io->in_len, io->out_len);

	for (size_t i = 0; i < len; i++)
		io->out[i] = io->in[i] == '\r' ? '\n' : io->in[i];
	converter_advance(io, len, len);
	return 0;
}

int line_ends_converter_new(struct converter **ret)
{
	struct converter *converter = malloc(sizeof(*converter));

	if (!converter)
		return -ENOMEM;
	*converter = (struct converter){ .name = "CR line ends", .run = line_ends_run };
	*ret = converter;
	return 0;
}

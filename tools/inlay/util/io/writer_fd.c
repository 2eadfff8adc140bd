// SPDX-License-Identifier: GPL-2.0-only
/* A writer to a file descriptor. It reports through the log, which itself writes to memory. */
#include "util/io/file.h"
#include "util/io/writer.h"
#include "util/log.h"

static int drain_to_fd(const struct writer *out)
{
	int err = file_write_all(out->fd, out->data, out->len);

	if (err && err != -EPIPE)
		log_error("cannot write %s: %s", out->name, strerror(-err));
	return err;
}

void writer_init(struct writer *out, int fd, const char *name)
{
	*out = (struct writer){ .drain = drain_to_fd, .fd = fd, .name = name };
}

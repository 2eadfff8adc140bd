/* SPDX-License-Identifier: GPL-2.0-only */
/* Something that turns bytes into other bytes, a piece at a time. */
#ifndef INLAY_UTIL_IO_CONVERTER_H
#define INLAY_UTIL_IO_CONVERTER_H

#include <stdbool.h>
#include <stddef.h>

#include "util/compiler.h"

struct converter_io {
	const char *in;
	size_t in_len;
	char *out;
	size_t out_len;
};

/* Each kind puts a struct converter at the start of its own state. */
struct converter {
	const char *name; /* of the encoding that it undoes */
	/*
	 * Advances both sides of @io. Moves neither only if it needs more of one of them. Returns 0,
	 * -EBADMSG or -ENOMEM.
	 */
	int (*run)(struct converter *converter, struct converter_io *io);
	void (*clear)(struct converter *converter); /* before it is freed; may be NULL */
	bool unfinished; /* the input must not end here */
};

static inline void converter_advance(struct converter_io *io, size_t consumed, size_t produced)
{
	io->in += consumed;
	io->in_len -= consumed;
	io->out += produced;
	io->out_len -= produced;
}

static inline void converter_free(struct converter *converter)
{
	if (converter && converter->clear)
		converter->clear(converter);
	free(converter);
}

DEFINE_RELEASE(converter_release, struct converter *, converter_free)

#endif

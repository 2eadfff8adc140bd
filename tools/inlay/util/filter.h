/* SPDX-License-Identifier: GPL-2.0-only */
/* Something that turns bytes into other bytes, a piece at a time. */
#ifndef INLAY_UTIL_FILTER_H
#define INLAY_UTIL_FILTER_H

#include <stdbool.h>
#include <stddef.h>

#include "util/compiler.h"

struct filter_io {
	const char *in;
	size_t in_len;
	char *out;
	size_t out_len;
};

/* Each kind puts a struct filter at the start of its own state. */
struct filter {
	const char *name; /* of the encoding that it undoes */
	/*
	 * Advances both sides of @io. Moves neither only if it needs more of one of them. Returns 0,
	 * -EBADMSG or -ENOMEM.
	 */
	int (*run)(struct filter *filter, struct filter_io *io);
	void (*clear)(struct filter *filter); /* before it is freed; may be NULL */
	bool unfinished; /* the input must not end here */
};

static inline void filter_advance(struct filter_io *io, size_t consumed, size_t produced)
{
	io->in += consumed;
	io->in_len -= consumed;
	io->out += produced;
	io->out_len -= produced;
}

static inline void filter_free(struct filter *filter)
{
	if (filter && filter->clear)
		filter->clear(filter);
	free(filter);
}

DEFINE_RELEASE(filter_release, struct filter *, filter_free)

#endif

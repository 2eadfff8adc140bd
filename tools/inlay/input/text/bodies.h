/* SPDX-License-Identifier: GPL-2.0-only */
/* A cache from the bytes of a call, after its indentation, to all that they say. */
#ifndef INLAY_INPUT_TEXT_BODIES_H
#define INLAY_INPUT_TEXT_BODIES_H

#include "input/text/refs.h"
#include "trace/info.h"
#include "util/containers/memo.h"

#define NR_KNOWN_BODIES 16384

struct text_bodies {
	struct memo meanings;
	struct trace_info *info; /* reading adds to its content */
};

/*
 * If @text is a call, fills in the type, function, site and return value of @event, adds to its
 * flags, sets the body's spans in @line unless that is NULL, and returns 1. Else returns 0, or
 * -ENOMEM.
 */
int text_bodies_read(struct text_bodies *bodies, struct slice text, struct event *event,
		     struct event_line *line);

#endif

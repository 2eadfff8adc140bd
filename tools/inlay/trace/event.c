// SPDX-License-Identifier: GPL-2.0-only
/* Copies an event together with what it points to, for those who keep it past its batch. */
#include "trace/event.h"

#include <string.h>

static size_t args_size(const struct event *event)
{
	return event->args ? event->nr_args * sizeof(*event->args) : 0;
}

size_t event_extra_size(const struct event *event)
{
	return args_size(event) + (event->line ? sizeof(*event->line) + event->line->len : 0);
}

void event_copy(struct event *to, const struct event *from, void *room)
{
	struct event_line *line = room + args_size(from);

	*to = *from;
	if (from->args)
		to->args = memcpy(room, from->args, args_size(from));
	if (from->line) {
		*line = *from->line;
		line->data = memcpy(line + 1, from->line->data, line->len);
		to->line = line;
	}
}

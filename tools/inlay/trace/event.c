// SPDX-License-Identifier: GPL-2.0-only
/* Copies an event together with what it points to, for those who keep it past its batch. */
#include "trace/event.h"

#include <string.h>

static size_t data_size(const struct event *event)
{
	if (event->type == EVENT_TRACEPOINT || event->type == EVENT_SLEPT)
		return event->data_size;
	return event->args ? event->nr_args * sizeof(*event->args) : 0;
}

size_t event_extra_size(const struct event *event)
{
	return data_size(event) + (event->line ? sizeof(*event->line) + event->line->len : 0);
}

void event_copy(struct event *to, const struct event *from, void *room)
{
	struct event_line *line = room;

	*to = *from;
	if (from->line)
		room = line + 1;
	if (from->data)
		to->data = memcpy(room, from->data, data_size(from));
	if (from->line) {
		*line = *from->line;
		line->data = memcpy(room + data_size(from), from->line->data, line->len);
		to->line = line;
	}
}

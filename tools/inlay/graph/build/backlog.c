// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/backlog.h"

#include <errno.h>
#include <string.h>

#include "util/containers/array.h"

int backlog_append(struct backlog *backlog, const struct event *events, size_t count)
{
	if (array_reserve(&backlog->events, &backlog->capacity,
			  backlog->first + backlog->count + count))
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		size_t size = event_extra_size(&events[i]);
		void *room = size ? malloc(size) : NULL;

		if (size && !room)
			return -ENOMEM;
		event_copy(&backlog->events[backlog->first + backlog->count++], &events[i], room);
		backlog->size += sizeof(*events) + size;
	}
	return 0;
}

void backlog_drop(struct backlog *backlog, size_t count)
{
	for (; count; count--, backlog->count--) {
		const struct event *event = &backlog->events[backlog->first++];

		backlog->size -= sizeof(*event) + event_extra_size(event);
		/* Text has no arguments, so its line starts the room. */
		free((void *)event->line);
	}
	if (backlog->first > backlog->count) {
		memcpy(backlog->events, backlog->events + backlog->first,
		       backlog->count * sizeof(*backlog->events));
		backlog->first = 0;
	}
}

void backlog_clear(struct backlog *backlog)
{
	backlog_drop(backlog, backlog->count);
	free(backlog->events);
}

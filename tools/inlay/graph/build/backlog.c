// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/backlog.h"

#include <errno.h>
#include <string.h>

#include "util/containers/array.h"

static size_t size_of(const struct event *event)
{
	return sizeof(*event) + (event->line ? sizeof(*event->line) + event->line->len : 0);
}

static struct event_line *copy_line(const struct event_line *line)
{
	struct event_line *copy = malloc(sizeof(*copy) + line->len);

	if (!copy)
		return NULL;
	*copy = *line;
	copy->data = memcpy(copy + 1, line->data, line->len);
	return copy;
}

int backlog_append(struct backlog *backlog, const struct event *events, size_t count)
{
	if (array_reserve(&backlog->events, &backlog->capacity,
			  backlog->first + backlog->count + count))
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		struct event copy = events[i];

		if (copy.line) {
			copy.line = copy_line(copy.line);
			if (!copy.line)
				return -ENOMEM;
		}
		backlog->events[backlog->first + backlog->count++] = copy;
		backlog->size += size_of(&copy);
	}
	return 0;
}

void backlog_drop(struct backlog *backlog, size_t count)
{
	for (; count; count--, backlog->count--) {
		const struct event *event = &backlog->events[backlog->first++];

		backlog->size -= size_of(event);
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
	*backlog = (struct backlog){};
}

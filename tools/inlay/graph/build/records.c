// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/records.h"

#include <errno.h>
#include <string.h>

static bool is_bare(const struct event *event)
{
	return !event->args && !event->line;
}

int records_keep(struct pool *pool, struct kept_record **list, const struct event *event,
		 uint64_t serial)
{
	size_t args_size = event->args ? event->nr_args * sizeof(*event->args) : 0;
	size_t text_size = event->line ? event->line->len : 0;
	struct kept_record *kept = is_bare(event) ?
					   pool_get(pool, offsetof(struct kept_record, line)) :
					   malloc(sizeof(*kept) + args_size + text_size);

	if (!kept)
		return -ENOMEM;
	kept->record = (struct record){ .serial = serial, .event = *event };
	kept->next = NULL;
	if (event->args)
		kept->record.event.args = memcpy(kept->data, event->args, args_size);
	if (event->line) {
		kept->line = *event->line;
		kept->line.data = memcpy((char *)kept->data + args_size, event->line->data,
					 text_size);
		kept->record.event.line = &kept->line;
	}

	while (*list)
		list = &(*list)->next;
	*list = kept;
	return 0;
}

void records_free(struct pool *pool, struct kept_record *list)
{
	while (list) {
		struct kept_record *next = list->next;

		if (is_bare(&list->record.event))
			pool_put(pool, list);
		else
			free(list);
		list = next;
	}
}

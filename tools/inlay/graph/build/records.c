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
	struct kept_record *kept = is_bare(event) ? pool_get(pool, sizeof(*kept)) :
						    malloc(sizeof(*kept) + event_extra_size(event));

	if (!kept)
		return -ENOMEM;
	kept->record.serial = serial;
	kept->next = NULL;
	event_copy(&kept->record.event, event, kept->data);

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

// SPDX-License-Identifier: GPL-2.0-only
#include "trace/selection.h"

#include <errno.h>
#include <stdlib.h>

int event_choices_add(struct event_choices *choices, const char *pattern)
{
	if (array_reserve(&choices->items, &choices->capacity, choices->count + 1))
		return -ENOMEM;
	choices->items[choices->count++] = (struct event_choice){ pattern };
	return 0;
}

void selection_clear(struct selection *selection)
{
	idset_clear(&selection->pids);
	idset_clear(&selection->tids);
	idset_clear(&selection->cpus);
	strlist_clear(&selection->comms);
	strlist_clear(&selection->graph);
	strlist_clear(&selection->nograph);
	strlist_clear(&selection->trace);
	strlist_clear(&selection->notrace);
	where_free(take(selection->where));
	free(selection->events.items);
	selection->events = (struct event_choices){};
}

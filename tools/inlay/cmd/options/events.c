// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/events.h"

#include <string.h>

#include "session/options.h"
#include "util/containers/intern.h"

/* What perf allows after a counter's name, as in cycles:k. */
#define COUNTER_MODIFIERS "ukhpPGH"

static bool is_trace_event(const char *word)
{
	const char *colon = strchr(word, ':');

	return colon && (!colon[1] || colon[1 + strspn(colon + 1, COUNTER_MODIFIERS)]);
}

int parse_events(void *field, const char *list)
{
	struct session_options *options = field;
	struct event_choices *events = &options->selection.events;

	events->last_list = events->count;
	for (;; list++) {
		size_t len = strcspn(list, ",");
		const char *word = intern_bytes(list, len);

		if (!word)
			return -ENOMEM;
		if (!len || word[0] == ':' || word[len - 1] == ':')
			return -EINVAL;
		if (is_trace_event(word) ? event_choices_add(events, word) :
					   strlist_add(&options->counters, word))
			return -ENOMEM;
		list += len;
		if (!*list)
			return 0;
	}
}

int parse_event_filter(void *options, const char *filter)
{
	struct event_choices *events = &((struct session_options *)options)->selection.events;

	if (events->last_list == events->count || !filter[strspn(filter, " \t")] ||
	    strchr(filter, '\n'))
		return -EINVAL;
	for (size_t i = events->last_list; i < events->count; i++) {
		struct event_choice *choice = &events->items[i];

		choice->filter = choice->filter ?
					 intern_printf("(%s) && (%s)", choice->filter, filter) :
					 intern(filter);
		if (!choice->filter)
			return -ENOMEM;
	}
	return 0;
}

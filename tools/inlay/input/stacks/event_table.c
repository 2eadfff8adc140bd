// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/event_table.h"

#include <errno.h>
#include <string.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

/* On a hybrid CPU, a counter has a spelling for each kind of core. */
#define MAX_SPELLINGS (4 * MAX_COUNTERS)
#define MODIFIERS "ukhpPGHSDIWebRX"

struct printed_event {
	const char *spelling;
	const char *name; /* without its PMU, terms and modifiers */
	bool period_is_ns;
	int counter;
};

void event_table_clear(struct event_table *table)
{
	free(table->events);
}

static struct printed_event *find(const struct event_table *table, const char *spelling)
{
	for (size_t i = 0; i < table->count; i++) {
		if (table->events[i].spelling == spelling)
			return &table->events[i];
	}
	return NULL;
}

/* "cycles" for "cycles:ppp", "cycles/period=9/" and "cpu_core/cycles:P/". */
static const char *plain_name(const char *spelling)
{
	const char *name = spelling, *slash = strchr(spelling, '/'), *colon;
	size_t len = strlen(name);

	if (slash && slash[1 + strcspn(slash + 1, "=,/")] != '=' && slash[1] && slash[1] != '/') {
		name = slash + 1;
		len = strcspn(name, ",/");
	} else if (slash && !starts_with(name, "cpu/") && !starts_with(name, "cpu_")) {
		len = slash - name;
	}
	colon = memrchr(name, ':', len);
	if (colon && colon + 1 + strspn(colon + 1, MODIFIERS) == name + len)
		len = colon - name;
	if (len == strlen("cpu-cycles") && starts_with(name, "cpu-cycles"))
		return intern("cycles");
	return len ? intern_bytes(name, len) : spelling;
}

int event_table_add(struct event_table *table, const char *spelling, bool period_is_ns)
{
	struct printed_event event = { spelling, .period_is_ns = period_is_ns, .counter = -1 };

	if (find(table, spelling) || table->count == MAX_SPELLINGS)
		return 0;
	event.name = plain_name(spelling);
	if (!event.name || array_reserve(&table->events, &table->capacity, table->count + 1))
		return -ENOMEM;
	table->events[table->count++] = event;
	return 0;
}

static int closeness_to_time(const struct printed_event *event)
{
	if (!strcmp(event->name, "cpu-clock") || !strcmp(event->name, "task-clock"))
		return 3;
	if (!strcmp(event->name, "cycles"))
		return 2;
	return !strchr(event->name, ':');
}

/* Events of two PMUs add up. Those of one, such as cycles and cycles:k, may count the same twice. */
static bool are_of_one_pmu(const struct printed_event *a, const struct printed_event *b)
{
	size_t len = strcspn(a->spelling, "/");

	return !a->spelling[len] || !strchr(b->spelling, '/') ||
	       !strncmp(a->spelling, b->spelling, len + 1);
}

static void assign(struct event_table *table, struct printed_event *event,
		   struct sampling *sampling)
{
	const char *name = event->name;

	for (size_t i = 0; i < table->count && event->counter < 0; i++) {
		const struct printed_event *other = &table->events[i];

		if (other->counter < 0 || other->name != event->name)
			continue;
		if (are_of_one_pmu(event, other))
			name = event->spelling;
		else
			event->counter = other->counter;
	}
	if (event->counter >= 0 || sampling->nr_counters == MAX_COUNTERS)
		return;
	event->counter = sampling->nr_counters++;
	sampling->counters[event->counter] = (struct sampled_counter){ name, 1 };
}

void event_table_finish(struct event_table *table, struct sampling *sampling)
{
	struct printed_event *first = table->events;

	for (size_t i = 1; i < table->count; i++) {
		if (closeness_to_time(&table->events[i]) > closeness_to_time(first))
			first = &table->events[i];
	}
	if (!table->count)
		return;
	sampling->ns_per_count = first->period_is_ns;
	assign(table, first, sampling);
	for (size_t i = 0; i < table->count; i++)
		assign(table, &table->events[i], sampling);
}

int event_table_find(const struct event_table *table, const char *spelling)
{
	const struct printed_event *event = find(table, spelling);

	return event ? event->counter : -1;
}

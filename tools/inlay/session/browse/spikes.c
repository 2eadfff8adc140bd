// SPDX-License-Identifier: GPL-2.0-only
#include "session/browse/spikes.h"

#include <inttypes.h>

#include "output/catch/catch.h"
#include "session/catch/spikes.h"
#include "session/summary.h"
#include "util/containers/intern.h"
#include "util/text/units.h"

struct spike_gatherer {
	struct spike_sink sink;
	struct spike_list *list;
	struct map stuck; /* the place of each in the list, plus one */
};

static void spike_gatherer_clear(struct spike_gatherer *gatherer)
{
	map_clear(&gatherer->stuck);
}

/* A call that was stuck comes again, and then takes its own place. */
static int add_spike(struct spike_sink *sink, const struct explained_spike *spike)
{
	struct spike_gatherer *gatherer = container_of(sink, struct spike_gatherer, sink);
	struct spike_list *list = gatherer->list;
	size_t number = (size_t)map_remove(&gatherer->stuck, spike->task->pid, spike->start_ns);

	if (!number) {
		if (array_reserve(&list->items, &list->capacity, list->count + 1))
			return -ENOMEM;
		number = ++list->count;
	}
	list->items[number - 1] = *spike;
	if (spike->outcome != CALL_STUCK)
		return 0;
	return map_put(&gatherer->stuck, spike->task->pid, spike->start_ns, (void *)number);
}

static int add_lines(struct strlist *lines, const char *text)
{
	while (text && *text) {
		size_t len = strcspn(text, "\n");
		const char *line = intern_bytes(text, len);

		if (!line || strlist_add(lines, line))
			return -ENOMEM;
		text += len + (text[len] == '\n');
	}
	return text ? 0 : -ENOMEM;
}

static int describe_watch(struct browse_subject *subject, const struct source *source)
{
	struct spike_causes causes __cleanup(spike_causes_clear) = {};
	struct writer text __cleanup(writer_clear) = {};
	struct watch_totals totals;
	bool has_totals = spikes_get_totals(source, &totals);

	for (size_t i = 0; i < subject->spikes->count; i++) {
		if (spike_causes_add(&causes, &subject->spikes->items[i]))
			return -ENOMEM;
	}
	spike_causes_sort(&causes);
	catch_write_summary(&text, &(struct catch_summary){ has_totals ? &totals : NULL, &causes });
	if (add_lines(&subject->notes, writer_string(&text)))
		return -ENOMEM;
	if (!has_totals)
		return strlist_add(&subject->faults,
				   "the watch was cut off: spikes may be missing");
	subject->greeting = subject->notes.items[0];
	if (!totals.nr_lost)
		return 0;
	return add_lines(&subject->faults,
			 intern_printf("%" PRIu64 " record%s lost: calls may be missing",
				       totals.nr_lost, plural(totals.nr_lost)));
}

int load_spikes(struct session *session, struct spike_list *list, struct browse_subject *subject)
{
	struct spike_gatherer gatherer __cleanup(
		spike_gatherer_clear) = { { add_spike, &list->arena }, list };
	int err = spikes_run(session->source, session->symbols, &gatherer.sink);

	if (err)
		return err;
	session_note_fit(session);
	subject->spikes = list;
	return describe_watch(subject, session->source);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* What must hold for the events of any binary input. */
#ifndef INLAY_TESTS_FUZZ_RECORDING_H
#define INLAY_TESTS_FUZZ_RECORDING_H

#include "fuzz/fuzz.h"
#include "input/binary/binary.h"
#include "trace/limits.h"
#include "util/io/writer.h"

static inline uint64_t read_all(struct source *source)
{
	const struct event *event;
	uint64_t nr_events = 0;
	int count;

	while ((count = source_read(source, &event)) > 0) {
		for (; count--; event++, nr_events++) {
			require(event->cpu < source->info.nr_cpus && event->cpu < MAX_CPUS);
			require(event->depth >= 0 && event->depth < MAX_STACK_DEPTH);
			require(event->pid >= PID_UNKNOWN && event->pid < MAX_LIVE_TASKS);
			require(event->type > EVENT_LEAF || event->func->name);
			if (event->type == EVENT_TRACEPOINT) {
				struct writer text __cleanup(writer_clear) = {};

				event->tracepoint->print(&text, event);
			}
			require(event->type != EVENT_COMMENT ||
				!event->line->data[event->line->len] ||
				event->line->data[event->line->len] == '\n');
		}
	}
	return nr_events;
}

/* Lines are kept for one @variant in 16 only, as a trace event then takes a process to print. */
static inline void read_twice(int fd, unsigned int variant)
{
	struct source_config config = { .keep_lines = variant == 0,
					.strict = variant == 1,
					.call_sites = variant & 2 ? CALL_SITES_FUNCTION :
								    CALL_SITES_AUTO };
	struct source *source __cleanup(source_release) = NULL;
	uint64_t nr_events;

	if (binary_open(fd, "input", &config, &source))
		return;
	nr_events = read_all(source);
	require(!source_rewind(source));
	require(read_all(source) == nr_events);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What the browser is given to show. Whatever an input lacks is NULL. */
#ifndef INLAY_TUI_SUBJECT_H
#define INLAY_TUI_SUBJECT_H

#include "analysis/browse/call_log.h"
#include "analysis/browse/stack_index.h"
#include "analysis/profile/lines.h"
#include "analysis/waits/explanation.h"
#include "symbols/source/source_tree.h"

struct spike_list {
	struct explained_spike *items;
	size_t count, capacity;
	struct arena arena;
};

struct browse_subject {
	const char *title;
	const char *greeting; /* for the last line, until the first key */
	/* Interned lines for people: what the figures mean, and what is missing from them. */
	struct strlist notes, faults;
	struct source_tree *sources;

	struct stack_index *stacks;
	bool is_diff; /* see diff_tree.h */
	const struct line_profile *lines;
	const struct call_log
		*calls; /* with these, the stacks are in the order in which they ran */
	bool has_start_times, has_durations, has_cpus;

	const struct spike_list *spikes; /* in place of the stacks */
};

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes what the browser shows. It reads to the end, so any tracing has stopped when that starts. */
#ifndef INLAY_SESSION_BROWSE_LOAD_H
#define INLAY_SESSION_BROWSE_LOAD_H

#include "session/diff/diff.h"
#include "session/merged_tree.h"
#include "tui/subject.h"

/* The subject, and what it borrows from. Without a title, there is nothing to show. */
struct loaded {
	struct browse_subject subject;
	struct session session; /* its debug info tells whether a source file fits */
	struct tree_details details;
	struct spike_list spikes;
	struct suite suite;
};

/* The one input of @options, or a live run. */
int load_input(struct loaded *loaded, const struct tree_config *config,
	       struct session_options *options);
int load_comparison(struct loaded *loaded, struct diff_options *diff,
		    const struct session_options *options);
/* Usable as a guard. */
void loaded_clear(struct loaded *loaded);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The keys, in groups. Each group is a file with the actions, and a table that also makes the help. */
#ifndef INLAY_TUI_KEYS_BINDING_H
#define INLAY_TUI_KEYS_BINDING_H

#include "tui/screen.h"
#include "tui/state.h"

#define MAX_KEYS 4

/* A table ends with a zeroed one. */
struct key_binding {
	int keys[MAX_KEYS];
	int (*act)(struct browser *browser, int value); /* returns 0 or -ENOMEM */
	int value;
	/* A line of the help, which covers the bindings up to the next that has one. */
	const char *names, *help;
};

/* The actions of the first may count on a cursor. */
extern const struct key_binding moving_keys[], choosing_keys[], source_keys[], finding_keys[];

#endif

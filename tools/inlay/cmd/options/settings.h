/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that mean the same in every command that takes them. */
#ifndef INLAY_CMD_OPTIONS_SETTINGS_H
#define INLAY_CMD_OPTIONS_SETTINGS_H

#include "cmd/options/parse.h"
#include "graph/graph.h"
#include "symbols/symbols.h"
#include "trace/selection.h"

enum inline_mode {
	INLINE_IF_FOUND,
	INLINE_ON,
	INLINE_OFF,
};

enum overhead_mode {
	OVERHEAD_KEEP,
	OVERHEAD_SUBTRACT,
};

/* The words of --graph-opts, but for depth= and thresh=, which go into the selection. */
enum graph_opts {
	GRAPH_OPT_ARGS = BIT(0),
	GRAPH_OPT_RETVAL = BIT(1),
	GRAPH_OPT_RETVAL_HEX = BIT(2),
	GRAPH_OPT_RETADDR = BIT(3),
	GRAPH_OPT_NOSLEEP_TIME = BIT(4),
	GRAPH_OPT_NOIRQS = BIT(5),
	GRAPH_OPT_VERBOSE = BIT(6),
	GRAPH_OPT_TAIL = BIT(7),
};

/* Zeroed settings are the defaults. */
struct settings {
	struct arguments arguments;

	/* debuginfo_options */
	struct debuginfo_config debuginfo;
	enum inline_mode inline_mode;
	enum call_sites call_sites;
	bool force;

	/* selection_options */
	struct selection selection;
	unsigned int graph_opts; /* enum graph_opts */

	/* live_options */
	uint64_t buffer_size; /* -m: bytes for each CPU; 0 to choose */
	uint64_t max_size; /* --max-size: bytes; 0 for no limit */
	double duration; /* --duration: seconds; 0 for no limit */
	const char *list_functions; /* -F: a pattern, or NULL */
	bool dry_run;

	/* view_options */
	struct strlist hide;
	enum overhead_mode overhead;
	enum irq_mode irqs;
	enum sleep_mode sleep;
	bool strict;
};

/* Tables whose fields are those of struct settings. */
extern const struct option_spec debuginfo_options[];
extern const struct option_spec selection_options[];
extern const struct option_spec live_options[];
extern const struct option_spec view_options[];

/* The groups that every view takes, to follow its own in a list of groups. */
#define VIEW_OPTION_GROUPS(settings)                                      \
	{ "Frames and times", view_options, settings },                   \
		{ "Debug info", debuginfo_options, settings },            \
		{ "What to trace or show", selection_options, settings }, \
	{                                                                 \
		"Live tracing", live_options, settings                    \
	}

/* options_parse(), then what follows from one option for another. */
int settings_parse(struct settings *settings, const struct command *command,
		   const struct option_group *groups, int argc, char **argv);
/* Whether the settings name something to trace live. */
bool settings_have_target(const struct settings *settings);
/* Usable as a guard. */
void settings_clear(struct settings *settings);

#endif

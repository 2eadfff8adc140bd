/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that mean the same in every command that takes them. */
#ifndef INLAY_CMD_OPTIONS_COMMON_H
#define INLAY_CMD_OPTIONS_COMMON_H

#include "cmd/options/parse.h"
#include "cmd/options/sampling.h"
#include "session/options.h"

/* Tables whose fields are those of struct session_options. */
extern const struct option_spec debuginfo_options[];
extern const struct option_spec source_options[]; /* for the commands that show source code */
extern const struct option_spec target_options[]; /* which tasks and CPUs */
extern const struct option_spec selection_options[]; /* those, and which functions */
extern const struct option_spec live_options[];
extern const struct option_spec view_options[];
/* --weight and --root. The fields are those of struct tree_config. */
extern const struct option_spec stacks_options[];

/* The groups that every view takes, to follow its own in a list of groups. */
#define VIEW_OPTION_GROUPS(options)                                      \
	{ "Frames and times", view_options, options },                   \
		{ "Debug info", debuginfo_options, options },            \
		{ "What to trace or show", selection_options, options }, \
	{                                                                \
		"Live tracing", live_options, options                    \
	}

/* options_parse(), then what follows from one option for another. */
int common_options_parse(struct session_options *options, const struct command *command,
			 const struct option_group *groups, int argc, char **argv);
/* For a view: fails unless there is either one file to read, or something to trace. */
int check_input(const struct command *command, const struct session_options *options);

/* For an OPTION_CUSTOM whose field is a uint64_t of at least 1. */
int parse_positive(void *field, const char *value);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that choose between tracing and sampling. */
#ifndef INLAY_CMD_OPTIONS_SAMPLING_H
#define INLAY_CMD_OPTIONS_SAMPLING_H

#include "cmd/options/parse.h"
#include "session/options.h"

/* The fields are those of struct session_options. */
extern const struct option_spec sampling_options[];

/* --weight, for the first row of a table whose fields are those of struct tree_config. */
#define WEIGHT_OPTION(help)                                                                     \
	{                                                                                       \
		0, "weight", "time|calls|samples|COUNTER", OPTION_CUSTOM, 0, help, parse_weight \
	}
int parse_weight(void *field, const char *value);

/* Sets what follows from --weight and -e, and refuses what does not go together. */
int sampling_options_settle(struct session_options *options, const struct command *command,
			    const struct option_group *groups);

#endif

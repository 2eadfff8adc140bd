/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of --help. */
#ifndef INLAY_CMD_OPTIONS_HELP_H
#define INLAY_CMD_OPTIONS_HELP_H

#include "cmd/options/table.h"

/* @general are the options of every command. Returns 0, or the error of writing. */
int help_print(const struct command *command, const struct option_group *groups,
	       const struct option_group *general);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses a command line by its command's tables. */
#ifndef INLAY_CMD_OPTIONS_PARSE_H
#define INLAY_CMD_OPTIONS_PARSE_H

#include <errno.h>
#include <stdbool.h>

#include "cmd/options/table.h"
#include "util/compiler.h"
#include "util/containers/array.h"

/* What is left of a command line after its options. */
struct arguments {
	struct strlist operands;
	char **workload; /* what follows "--", ending in NULL; NULL if nothing does */
};

/* What options_parse() returns after --help. Passed up to main(), it is a success. */
#define OPTIONS_HELPED (-ECANCELED)

/*
 * Sets the fields of @groups, which end with an empty entry; their order is that of the help. Also
 * takes -h, -q and -v for every command. Reports its errors. The caller clears @ret's operands.
 */
int options_parse(const struct command *command, const struct option_group *groups, int argc,
		  char **argv, struct arguments *ret);
/* Reports wrong usage, with a pointer to --help. Returns -EINVAL. */
__printf(2, 3) int usage_error(const struct command *command, const char *format, ...);

#endif

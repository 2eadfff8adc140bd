/* SPDX-License-Identifier: GPL-2.0-only */
/* The options for the two sides of a comparison. */
#ifndef INLAY_CMD_OPTIONS_SIDES_H
#define INLAY_CMD_OPTIONS_SIDES_H

#include "cmd/options/parse.h"
#include "session/diff/diff.h"

/* The fields are those of struct diff_options. Its -k takes the place of the usual one. */
extern const struct option_spec side_options[];

/* Usable as a guard. */
void diff_options_clear(struct diff_options *diff);
/* @operands are BASE and NEW. Reports wrong usage. */
int check_sides(const struct command *command, const struct diff_options *diff,
		const struct strlist *operands);

#endif

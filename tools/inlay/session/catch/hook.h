/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the command of --exec for a spike. */
#ifndef INLAY_SESSION_CATCH_HOOK_H
#define INLAY_SESSION_CATCH_HOOK_H

#include "analysis/waits/explanation.h"

/*
 * Gives @command to the shell as it is, with the facts in the environment, and waits for it. That
 * it fails is only warned of.
 */
int hook_run(const char *command, const struct explained_spike *explanation);

#endif

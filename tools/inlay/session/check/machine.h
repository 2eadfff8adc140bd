/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay check without a file: what this machine can do. */
#ifndef INLAY_SESSION_CHECK_MACHINE_H
#define INLAY_SESSION_CHECK_MACHINE_H

#include "session/options.h"

/* Prints a line for each need. Returns 0, 2 if live tracing cannot work, or a negative errno. */
int check_machine(const struct session_options *options);

#endif

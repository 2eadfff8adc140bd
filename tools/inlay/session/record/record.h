/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay record: traces into a trace.dat, or several times into a directory of them. */
#ifndef INLAY_SESSION_RECORD_RECORD_H
#define INLAY_SESSION_RECORD_RECORD_H

#include "session/options.h"

#define RECORD_DEFAULT_FILE "inlay.dat"
#define RECORD_DEFAULT_DIRECTORY "inlay.runs"

struct record_options {
	struct session_options common;
	const char *output; /* NULL for the default */
	uint64_t repeat; /* 0 for a single file */
	uint64_t warmup;
};

/* Adds to the options for debug info what a recording needs. Reports its errors. */
int record_command(struct record_options *options);

#endif

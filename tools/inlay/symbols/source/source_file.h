/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of one source file. */
#ifndef INLAY_SYMBOLS_SOURCE_SOURCE_FILE_H
#define INLAY_SYMBOLS_SOURCE_SOURCE_FILE_H

#include <stddef.h>

struct source_file {
	const char *name; /* as debug info has it */
	const char *path; /* where it was found; NULL if nowhere, and then it has no lines */
	/* How it is known to differ from what was compiled, as a clause for people. Or NULL. */
	const char *difference;
	char **lines; /* without their ends, and not escaped */
	unsigned int nr_lines;
};

/* Lines count from 1. NULL if there is no such line. */
static inline const char *source_line(const struct source_file *file, unsigned int number)
{
	return number && number <= file->nr_lines ? file->lines[number - 1] : NULL;
}

#endif

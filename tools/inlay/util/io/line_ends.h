/* SPDX-License-Identifier: GPL-2.0-only */
/* Text whose lines end in a carriage return alone, as some serial terminals save it. */
#ifndef INLAY_UTIL_IO_LINE_ENDS_H
#define INLAY_UTIL_IO_LINE_ENDS_H

#include "util/io/converter.h"

/* Without a newline among them, so many bytes are needed to tell. */
#define LINE_ENDS_DETECT_SIZE 4096

bool line_ends_are_returns(const char *data, size_t len);
/* Turns them into newlines. Returns 0 or -ENOMEM. */
int line_ends_converter_new(struct converter **ret);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What <string.h> lacks. */
#ifndef INLAY_UTIL_TEXT_PREFIX_H
#define INLAY_UTIL_TEXT_PREFIX_H

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif

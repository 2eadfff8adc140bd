/* SPDX-License-Identifier: GPL-2.0-only */
/* Function patterns as ftrace takes them: GLOB, GLOB:mod:MODULE or :mod:MODULE. */
#ifndef INLAY_TRACE_PATTERN_H
#define INLAY_TRACE_PATTERN_H

#include <stdbool.h>

#include "util/containers/array.h"

#define MODULE_COMMAND ":mod:"

/* @module is NULL for vmlinux. A pattern for "f" also takes ".f", and clones such as "f.isra.0". */
bool pattern_matches(const char *pattern, const char *name, const char *module);
bool any_pattern_matches(const struct strlist *patterns, const char *name, const char *module);

#endif

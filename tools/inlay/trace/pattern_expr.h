/* SPDX-License-Identifier: GPL-2.0-only */
/* Function patterns joined as "perf ftrace -F" joins them: "vfs_* & !(*read* | *write*)". */
#ifndef INLAY_TRACE_PATTERN_EXPR_H
#define INLAY_TRACE_PATTERN_EXPR_H

#include <stdbool.h>

bool pattern_expr_is_valid(const char *expr);
/* Whether @expr is one pattern and nothing else. */
bool pattern_expr_is_plain(const char *expr);
/* @expr must be valid. @module is NULL for vmlinux. */
bool pattern_expr_matches(const char *expr, const char *name, const char *module);

#endif

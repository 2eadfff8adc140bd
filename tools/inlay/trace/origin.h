/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of the kernel that a function comes from. */
#ifndef INLAY_TRACE_ORIGIN_H
#define INLAY_TRACE_ORIGIN_H

#include "trace/function.h"

#define ORIGIN_UNKNOWN "unknown"

/*
 * A module as "[ext2]", else a directory such as "mm", "fs/proc" or "kernel/sched", else
 * ORIGIN_UNKNOWN. Interned; NULL if out of memory.
 */
const char *function_origin(const struct function *function);

#endif

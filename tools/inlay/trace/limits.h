/* SPDX-License-Identifier: GPL-2.0-only */
/* Past one of these, inlay stops and says which, and where. */
#ifndef INLAY_TRACE_LIMITS_H
#define INLAY_TRACE_LIMITS_H

#include <stdint.h>

#define MAX_LINE_LENGTH (1 << 20)
#define MAX_STACK_DEPTH 1024
#define MAX_CPUS 8192
#define MAX_LIVE_TASKS (1 << 22)

/* Three days. A longer call, which only a broken clock gives, counts as this long. */
#define MAX_DURATION_NS ((uint64_t)1 << 48)

#endif

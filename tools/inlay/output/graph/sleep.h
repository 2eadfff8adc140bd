/* SPDX-License-Identifier: GPL-2.0-only */
/* Says how long a task slept, and who woke it. */
#ifndef INLAY_OUTPUT_GRAPH_SLEEP_H
#define INLAY_OUTPUT_GRAPH_SLEEP_H

#include "trace/sleep.h"
#include "util/io/writer.h"

/* These do not escape the names. */
void sleep_print(struct writer *out, const struct sleep *sleep);
/* "backup-98 in up_write", or "an interrupt on CPU 0". */
void waker_print(struct writer *out, const struct waker *waker);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* A stretch of a trace's time, as --time gives it. */
#ifndef INLAY_TRACE_WINDOW_H
#define INLAY_TRACE_WINDOW_H

#include <stdbool.h>
#include <stdint.h>

struct time_bound {
	uint64_t ns;
	bool is_set;
	bool is_relative; /* to the start of the trace */
};

/* Both ends belong to it. A zeroed window is all time. */
struct time_window {
	struct time_bound from, to;
};

/* FROM,TO, of which one may be empty. Returns 0 or -EINVAL, and does not report. */
int window_parse(const char *text, struct time_window *ret);
bool window_contains(const struct time_window *window, uint64_t start_ns, uint64_t time_ns);

static inline bool window_is_set(const struct time_window *window)
{
	return window->from.is_set || window->to.is_set;
}

#endif

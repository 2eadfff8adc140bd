// SPDX-License-Identifier: GPL-2.0-only
#include "trace/window.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "util/clock.h"
#include "util/text/units.h"

/*
 * Seconds, read exactly: a double would lose the last digits of a long uptime. *@step_ns is what the
 * last digit is worth.
 */
static int parse_seconds(const char *text, uint64_t *ret_ns, uint64_t *step_ns)
{
	uint64_t ns = 0, step = NSEC_PER_SEC;

	if (!isdigit((unsigned char)*text))
		return -EINVAL;
	for (; isdigit((unsigned char)*text); text++) {
		if (ns > INT64_MAX / 10)
			return -EINVAL;
		ns = 10 * ns + (*text - '0') * step;
	}
	if (*text == '.') {
		for (text++; isdigit((unsigned char)*text) && step > 1; text++) {
			step /= 10;
			ns += (*text - '0') * step;
		}
	}
	*ret_ns = ns;
	*step_ns = step;
	return *text ? -EINVAL : 0;
}

static int parse_bound(const char *text, size_t len, bool is_end, struct time_bound *ret)
{
	uint64_t step_ns;
	char word[40];

	if (!len)
		return 0;
	if (len >= sizeof(word))
		return -EINVAL;
	*ret = (struct time_bound){ .is_set = true, .is_relative = *text == '+' };
	snprintf(word, sizeof(word), "%.*s", (int)len - ret->is_relative, text + ret->is_relative);
	if (parse_seconds(word, &ret->ns, &step_ns))
		return parse_duration(word, &ret->ns);
	/* A time copied from a trace is cut to microseconds, and must still take its own line. */
	if (is_end && step_ns == NSEC_PER_USEC)
		ret->ns += step_ns - 1;
	return 0;
}

int window_parse(const char *text, struct time_window *ret)
{
	const char *comma = strchr(text, ',');
	struct time_window window = {};

	if (!comma || parse_bound(text, comma - text, false, &window.from) ||
	    parse_bound(comma + 1, strlen(comma + 1), true, &window.to) || !window_is_set(&window))
		return -EINVAL;
	if (window.to.is_set && window.from.is_relative == window.to.is_relative &&
	    window.to.ns < window.from.ns)
		return -EINVAL;
	*ret = window;
	return 0;
}

static uint64_t time_for(const struct time_bound *bound, uint64_t start_ns, uint64_t time_ns)
{
	if (!bound->is_relative)
		return time_ns;
	return time_ns > start_ns ? time_ns - start_ns : 0;
}

bool window_contains(const struct time_window *window, uint64_t start_ns, uint64_t time_ns)
{
	return time_for(&window->from, start_ns, time_ns) >= window->from.ns &&
	       (!window->to.is_set || time_for(&window->to, start_ns, time_ns) <= window->to.ns);
}

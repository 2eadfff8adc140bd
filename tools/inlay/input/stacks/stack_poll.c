// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/stack_poll.h"

#include <errno.h>

#include "input/stacks/bcc.h"
#include "input/stacks/bpftrace.h"
#include "input/stacks/perf_script.h"

#define ENOUGH_VOTES 2000
#define MAX_BCC_INDENTATION 8
/* The default of perf_event_max_stack. */
#define MAX_KERNEL_FRAMES 127

/* Without a task above it, a count could be any number on a line, such as an address of perf's. */
static void poll_bcc(struct stack_poll *poll, struct slice text, size_t indentation)
{
	bool is_in_place = (indentation || poll->has_banner) && indentation <= MAX_BCC_INDENTATION;
	struct frame_line frame;

	poll->has_banner |= bcc_is_banner(text);
	poll->nr_bcc += bcc_is_count(text) &&
			(poll->after_task || (poll->after_name && is_in_place));
	poll->after_task = bcc_is_task(text);
	frame_line_parse_bpf(text, &frame);
	poll->after_name = is_in_place && !bcc_is_count(text) &&
			   (!slice_empty(frame.name) || slice_is(text, "[unknown]"));
}

int stack_poll_add(struct stack_poll *poll, struct slice raw, struct writer *scratch)
{
	struct slice line, text;

	if (parser_clean(scratch, raw, &line))
		return -ENOMEM;
	text = slice_trim(line);
	poll->nr_bpftrace += poll->in_map && bpftrace_closes_stack(text);
	poll->in_map = bpftrace_opens_stack(text) || (poll->in_map && !bpftrace_closes_stack(text));
	poll_bcc(poll, text, text.at - line.at);
	poll->nr_perf += perf_script_is_typical(line);
	return 0;
}

/* The other two can print their frames as perf does. */
static const struct stack_dialect *winner(const struct stack_poll *poll)
{
	if (poll->nr_bpftrace)
		return &bpftrace_dialect;
	if (poll->nr_bcc * MAX_KERNEL_FRAMES > poll->nr_perf)
		return &bcc_dialect;
	return poll->nr_perf ? &perf_script_dialect : NULL;
}

bool stack_poll_is_closed(const struct stack_poll *poll)
{
	return poll->nr_perf + poll->nr_bpftrace + poll->nr_bcc >= ENOUGH_VOTES;
}

int stack_poll_decide(const struct stack_poll *poll, const struct stream *stream,
		      struct margin *margin, const struct stack_dialect **ret)
{
	struct writer scratch __cleanup(writer_clear) = {};
	int result = margin_find(stream, margin);
	struct stack_poll inside = {};
	uint64_t number = 0;
	size_t offset = 0;
	struct slice line;

	while (result > 0 && !stack_poll_is_closed(&inside)) {
		result = margin_next_line(margin, stream, &offset, &number, &line);
		if (result > 0 && stack_poll_add(&inside, line, &scratch))
			return -ENOMEM;
	}
	if (result < 0)
		return result;
	if (!winner(&inside))
		*margin = (struct margin){};
	*ret = winner(&inside) ?: winner(poll);
	return 0;
}

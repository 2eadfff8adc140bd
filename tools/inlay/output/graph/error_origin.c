// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/error_origin.h"

#include <errno.h>

#include "output/graph/body.h"
#include "util/containers/array.h"
#include "util/text/errnames.h"
#include "util/text/escape.h"

/* A function may handle other errors after the one that it goes on to return. */
#define NR_RECENT 4

struct tracked_call {
	struct error_origin recent[NR_RECENT]; /* of its callees' errors, the latest first */
	int last_error; /* of its last callee */
	const struct function *last_callee;
	const struct position *last_called_at;
};

int error_tracker_enter(struct error_tracker *tracker)
{
	if (array_reserve(&tracker->calls, &tracker->capacity, tracker->depth + 1))
		return -ENOMEM;
	tracker->calls[tracker->depth++] = (struct tracked_call){};
	return 0;
}

static int find_recent(const struct tracked_call *call, int error)
{
	for (int i = 0; i < NR_RECENT && error; i++) {
		if (call->recent[i].error == error)
			return i;
	}
	return -1;
}

static void remember(struct tracked_call *call, const struct error_origin *origin)
{
	int replaced = find_recent(call, origin->error);

	for (int i = replaced < 0 ? NR_RECENT - 1 : replaced; i > 0; i--)
		call->recent[i] = call->recent[i - 1];
	call->recent[0] = *origin;
}

struct error_origin error_tracker_leave(struct error_tracker *tracker, const struct frame *frame,
					int error, uint64_t serial)
{
	struct tracked_call *call = &tracker->calls[--tracker->depth];
	int passed_on = find_recent(call, error);
	struct error_origin origin = { error, serial, call->last_callee, call->last_called_at };

	if (passed_on >= 0)
		origin = call->recent[passed_on];
	if (!tracker->depth || frame->flags & FRAME_INTERRUPT)
		return origin;

	call[-1].last_callee = frame->function;
	call[-1].last_called_at = frame->called_at;
	/* An error pointer is often handed to the next call, which only passes it back. */
	if (error && error != call[-1].last_error)
		remember(&call[-1], &origin);
	call[-1].last_error = error;
	return origin;
}

void error_tracker_clear(struct error_tracker *tracker)
{
	free(tracker->calls);
	*tracker = (struct error_tracker){};
}

void error_origin_print(struct writer *out, const struct graph_style *style,
			const struct error_origin *origin)
{
	const char *name = errno_name(origin->error);

	body_highlight(out, style, HIGHLIGHT_ERROR);
	if (name)
		writer_printf(out, " /* error: %s starts here", name);
	else
		writer_printf(out, " /* error: -%d starts here", origin->error);
	if (origin->last_callee) {
		writer_str(out, "; its last call was ");
		escape_terminal(out, origin->last_callee->name, strlen(origin->last_callee->name));
		if (origin->last_called_at->file) {
			writer_str(out, " at ");
			body_print_position(out, origin->last_called_at);
		}
	}
	writer_str(out, " */");
	body_highlight(out, style, HIGHLIGHT_NONE);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/errors/origin.h"

#include <errno.h>

#include "symbols/value.h"
#include "util/containers/array.h"

/* A function may handle other errors after the one that it goes on to return. */
#define NR_RECENT 4

struct tracked_call {
	struct error_origin recent[NR_RECENT]; /* of its callees' errors, the latest first */
	int last_error; /* of its last callee */
	const struct function *last_callee;
	const struct position *last_called_at;
	bool under_shown, under_selected; /* whether any of its callers is */
	bool shown, selected;
};

int error_tracker_enter(struct error_tracker *tracker, const struct traced_call *call)
{
	struct tracked_call *tracked;

	if (array_reserve(&tracker->calls, &tracker->capacity, tracker->depth + 1))
		return -ENOMEM;
	tracked = &tracker->calls[tracker->depth];
	*tracked = (struct tracked_call){ .shown = call->shown, .selected = call->selected };
	if (tracker->depth++) {
		tracked->under_shown = tracked[-1].shown || tracked[-1].under_shown;
		tracked->under_selected = tracked[-1].selected || tracked[-1].under_selected;
	}
	return 0;
}

int traced_call_errno(struct symbols *symbols, const struct traced_call *call)
{
	const struct signature *signature = NULL;

	if (!call->exit || !(call->exit->event.flags & EVENT_HAS_RETVAL))
		return 0;
	/* Few registers look like an error at all, and a type is costly to look up. */
	if (!value_errno((struct value_type){ VALUE_SIGNED, 4 }, call->exit->event.retval))
		return 0;
	if (call->symbol) {
		int err = symbols_signature(symbols, call->symbol, &signature);

		if (err)
			return err;
	}
	return value_errno(signature ? signature->result : (struct value_type){},
			   call->exit->event.retval);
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

static struct error_origin origin_of(const struct tracked_call *tracked,
				     const struct traced_call *call, int error)
{
	int passed_on = find_recent(tracked, error);
	struct error_origin origin = { .error = error,
				       .function = call->function,
				       .last_callee = tracked->last_callee,
				       .last_called_at = tracked->last_called_at,
				       .hidden = !call->shown };

	if (passed_on >= 0)
		origin = tracked->recent[passed_on];
	if (error && call->shown && !origin.serial)
		origin.serial = (call->leaf ? call->entry : call->exit)->serial;
	return origin;
}

static void tell_caller(struct tracked_call *caller, const struct traced_call *call,
			const struct error_origin *origin)
{
	caller->last_callee = call->function;
	caller->last_called_at = call->called_at;
	/* An error pointer is often handed to the next call, which only passes it back. */
	if (origin->error && origin->error != caller->last_error)
		remember(caller, origin);
	caller->last_error = origin->error;
}

int error_tracker_leave(struct error_tracker *tracker, struct error_search *search,
			const struct traced_call *call)
{
	struct tracked_call *tracked = &tracker->calls[--tracker->depth];
	int error = traced_call_errno(search->symbols, call);
	struct error_origin origin;

	if (error < 0)
		return error;
	origin = origin_of(tracked, call, error);
	if (tracker->depth && !call->interrupt)
		tell_caller(tracked - 1, call, &origin);

	if (!error || (search->error != ANY_ERROR && search->error != error))
		return 0;
	if (call->shown && !tracked->under_shown)
		tracker->found = origin;
	else if (!origin.serial && call->selected && !tracked->under_selected)
		search->nr_hidden++;
	return 0;
}

void error_tracker_clear(struct error_tracker *tracker)
{
	free(tracker->calls);
	*tracker = (struct error_tracker){};
}

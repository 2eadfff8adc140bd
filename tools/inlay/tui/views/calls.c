// SPDX-License-Identifier: GPL-2.0-only
#include "tui/views/calls.h"

#include <errno.h>
#include <inttypes.h>

#include "tui/views/figures.h"
#include "util/clock.h"
#include "util/text/units.h"

/* More calls than this side by side are folded into pages, so that no key makes millions of lines. */
#define PAGE_CALLS 1000
#define START_WIDTH 14

/* A frame, a page of frames that are siblings, or a page of top-level calls. */
struct call_row {
	struct outline_row row;
	const struct logged_call *call;
	const struct logged_frame *frames, *end; /* all that it holds; NULL in a page of calls */
	const struct logged_frame *site; /* the outermost hidden frame above it, or its own */
	size_t first, count; /* of a page: the place of its first call, and how many it has */
};

static const struct call_row *to_call_row(const struct outline_row *row)
{
	return container_of(row, const struct call_row, row);
}

static const struct function_form *form_of(const struct outline *outline,
					   const struct logged_frame *frame)
{
	const struct browse_subject *subject = outline->settings->subject;

	return stack_index_form(subject->stacks, call_log_node(subject->calls, frame));
}

static bool shows_any(const struct outline *outline, const struct logged_frame *frame,
		      const struct logged_frame *end)
{
	while (frame < end && form_of(outline, frame)->hidden)
		frame++;
	return frame < end;
}

static struct call_row *add_page(struct outline *outline, struct outline_row *parent,
				 const struct logged_call *call, size_t first)
{
	struct call_row *page = outline_add(outline, parent, sizeof(*page));

	if (page) {
		page->call = call;
		page->first = first;
		page->row.has_children = true;
	}
	return page;
}

static int add_frame_pages(struct outline *outline, struct outline_row *parent,
			   const struct call_row *range)
{
	struct call_row *page = NULL;
	size_t place = 0;

	for (const struct logged_frame *frame = range->frames; frame < range->end; place++) {
		if (place % PAGE_CALLS == 0) {
			page = add_page(outline, parent, range->call, place);
			if (!page)
				return -ENOMEM;
			page->row.key = &frame->stack; /* the frame itself is its own line's key */
			page->frames = frame;
			page->site = range->site;
		}
		page->count++;
		page->row.weight += frame->total_ns;
		page->end = frame = logged_frame_end(frame);
	}
	return 0;
}

static bool needs_pages(const struct logged_frame *frame, const struct logged_frame *end)
{
	for (size_t count = 0; count < PAGE_CALLS && frame < end; count++)
		frame = logged_frame_end(frame);
	return frame < end;
}

static int add_frame(struct outline *outline, struct outline_row *parent,
		     const struct call_row *own)
{
	const struct function_form *form = form_of(outline, own->frames);
	struct call_row *added = outline_add(outline, parent, sizeof(*added));

	if (!added)
		return -ENOMEM;
	added->call = own->call;
	added->frames = own->frames;
	added->end = own->end;
	added->site = own->site;
	added->row.key = own->frames;
	added->row.function = form->function;
	added->row.kind = form->kind;
	added->row.flags = own->frames->flags;
	added->row.weight = own->frames->total_ns;
	added->row.has_children = shows_any(outline, own->frames + 1, own->end);
	return 0;
}

/* The siblings in @range, with the callees of a hidden one in its place. */
static int add_frames(struct outline *outline, struct outline_row *parent,
		      const struct call_row *range)
{
	int err = 0;

	if (needs_pages(range->frames, range->end))
		return add_frame_pages(outline, parent, range);
	for (const struct logged_frame *frame = range->frames; frame < range->end && !err;
	     frame = logged_frame_end(frame)) {
		struct call_row own = { .call = range->call,
					.frames = frame,
					.end = logged_frame_end(frame),
					.site = range->site ?: frame };

		if (form_of(outline, frame)->hidden) {
			own.frames++;
			err = add_frames(outline, parent, &own);
		} else {
			err = add_frame(outline, parent, &own);
		}
	}
	return err;
}

static int add_calls(struct outline *outline, struct outline_row *parent,
		     const struct logged_call *calls, size_t count)
{
	struct call_row *page = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct logged_call *call = &calls[i];

		if (count <= PAGE_CALLS) {
			const struct call_row range = { .call = call,
							.frames = call->frames,
							.end = logged_frame_end(call->frames) };

			if (add_frames(outline, parent, &range))
				return -ENOMEM;
			continue;
		}
		if (i % PAGE_CALLS == 0) {
			page = add_page(outline, parent, call, i);
			if (!page)
				return -ENOMEM;
			page->row.key = call;
		}
		page->count++;
		page->row.weight += call->total_ns;
	}
	return 0;
}

static int load(struct outline *outline, struct outline_row *row)
{
	const struct call_log *log = outline->settings->subject->calls;
	struct call_row range;

	if (row == outline->top)
		return add_calls(outline, row, log->calls, log->nr_calls);
	range = *to_call_row(row);
	if (!range.frames)
		return add_calls(outline, row, range.call, range.count);
	if (row->function) {
		range.frames++;
		range.site = NULL;
	}
	return add_frames(outline, row, &range);
}

static void draw_titles(const struct outline *outline)
{
	const struct browse_subject *subject = outline->settings->subject;

	if (subject->has_start_times)
		screen_printf(STYLE_STRONG, "%*s", START_WIDTH, "Start");
	if (subject->has_durations) {
		figure_draw(STYLE_STRONG, "Time", false);
		figure_draw(STYLE_STRONG, "Self", false);
	}
}

/* Its self, with that of the hidden frames in it. 0 if that is not known, as callees are left out. */
static int64_t own_ns(const struct outline *outline, const struct call_row *own)
{
	int64_t ns = own->frames->total_ns;

	for (const struct logged_frame *frame = own->frames; frame < own->end;) {
		if (frame != own->frames && !form_of(outline, frame)->hidden) {
			ns -= frame->total_ns;
			frame = logged_frame_end(frame);
		} else if (frame++->is_cut) {
			return 0;
		}
	}
	return ns;
}

static void draw_figures(const struct outline *outline, const struct outline_row *row)
{
	const struct browse_subject *subject = outline->settings->subject;
	const struct call_row *own = to_call_row(row);
	uint64_t start_ns = own->frames ? own->frames->start_ns : own->call->start_ns;
	bool is_exact = !row->function ||
			(row->kind == FRAME_TRACED && !(row->flags & FRAME_NO_EXIT));
	int64_t self_ns = own->frames && row->function ? own_ns(outline, own) : 0;

	if (subject->has_start_times)
		screen_printf(STYLE_FAINT, "%*" PRIu64 ".%06u", START_WIDTH - 7,
			      (uint64_t)(start_ns / NSEC_PER_SEC),
			      (unsigned int)(start_ns % NSEC_PER_SEC / NSEC_PER_USEC));
	if (!subject->has_durations)
		return;
	figure_draw(STYLE_PLAIN, format_ns((double)row->weight).text, !is_exact);
	figure_draw(STYLE_PLAIN, self_ns ? format_ns((double)self_ns).text : "", false);
}

/* The frame of the nearest line above that is no page. */
static const struct outline_row *caller_of(const struct outline *outline,
					   const struct outline_row *row)
{
	do
		row = row->parent;
	while (row != outline->top && !row->function);
	return row == outline->top ? NULL : row;
}

static void draw_note(const struct outline *outline, const struct outline_row *row)
{
	const struct call_row *own = to_call_row(row);

	if (!row->function) {
		screen_printf(STYLE_PLAIN, "calls %zu to %zu", own->first + 1,
			      own->first + own->count);
		return;
	}
	if (row == outline->zoom || !caller_of(outline, row)) {
		screen_printf(STYLE_FAINT, "  %s", own->call->comm);
		if (own->call->pid != PID_UNKNOWN)
			screen_printf(STYLE_FAINT, "-%d", own->call->pid);
		if (outline->settings->subject->has_cpus && !own->frames->has_moved)
			screen_printf(STYLE_FAINT, " cpu%u", own->call->cpu);
	}
	if (row->flags & FRAME_INTERRUPT)
		screen_text(STYLE_FAINT, "  (interrupt)");
	if (row->flags & FRAME_NO_EXIT && outline->settings->subject->has_durations)
		screen_text(STYLE_FAINT, "  (no exit)");
	if (own->frames->is_cut)
		screen_text(STYLE_HOT, "  (later callees left out)");
}

static struct source_place locate(const struct outline *outline, const struct outline_row *row)
{
	const struct browse_subject *subject = outline->settings->subject;
	const struct outline_row *caller = caller_of(outline, row);
	const struct call_row *own = to_call_row(row);
	uint32_t id;

	if (!row->function)
		return (struct source_place){};
	id = call_log_node(subject->calls, caller ? own->site : own->frames);
	return (struct source_place){ caller ? caller->function : NULL,
				      subject->stacks->tree->nodes[id]->called_at };
}

/* The merged tree tells which frames cannot have one under them. */
static bool has_sought_in(const struct outline *outline, const struct logged_frame *frame,
			  const struct logged_frame *end)
{
	const struct browse_subject *subject = outline->settings->subject;

	while (frame < end && !form_of(outline, frame)->sought) {
		if (stack_index_has_sought_under(subject->stacks,
						 call_log_node(subject->calls, frame)))
			frame++;
		else
			frame = logged_frame_end(frame);
	}
	return frame < end;
}

static bool has_sought(const struct outline *outline, const struct outline_row *row)
{
	const struct stack_index *index = outline->settings->subject->stacks;
	const struct call_row *own = to_call_row(row);

	if (!stack_index_has_sought_under(index, 0))
		return false;
	if (own->frames)
		return has_sought_in(outline, own->frames + !!row->function, own->end);
	for (size_t i = 0; i < own->count; i++) {
		const struct logged_frame *frames = own->call[i].frames;

		if (has_sought_in(outline, frames, logged_frame_end(frames)))
			return true;
	}
	return false;
}

const struct outline_ops calls_view = {
	.name = "Calls",
	.heading = "Call",
	.load = load,
	.draw_titles = draw_titles,
	.draw_figures = draw_figures,
	.draw_note = draw_note,
	.locate = locate,
	.has_sought = has_sought,
	.starts_folded = true,
};

static bool holds(const struct call_row *own, const struct slowest_call *slowest)
{
	for (size_t i = 0; i < (own->frames ? 1 : own->count); i++) {
		if (own->call[i].serial == slowest->serial)
			return !own->frames ||
			       (own->frames <= slowest->kept && slowest->kept < own->end);
	}
	return false;
}

int calls_view_reveal(struct outline *outline, const struct slowest_call *slowest)
{
	struct outline_row *row = outline->top->first_child;

	outline->zoom = outline->top;
	while (row) {
		if (!holds(to_call_row(row), slowest)) {
			row = row->next;
			continue;
		}
		outline_reveal(outline, row);
		if (outline_unfold(outline, row))
			return -ENOMEM;
		row = row->key == slowest->kept ? NULL : row->first_child;
	}
	outline->first_shown = NULL;
	return 0;
}

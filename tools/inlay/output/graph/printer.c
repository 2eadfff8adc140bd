// SPDX-License-Identifier: GPL-2.0-only
/* Makes a line of each frame's opening and closing, and sends it on its way. */
#include "output/graph/printer.h"

#include <errno.h>

#include "output/graph/body.h"
#include "output/graph/error_origin.h"
#include "output/graph/stream.h"
#include "output/graph/task_spool.h"
#include "util/containers/list.h"
#include "util/log.h"
#include "util/text/escape.h"

struct printed_task {
	struct list node;
	struct columns columns; /* of its latest line */
	uint64_t serial; /* of that line */
	uint64_t greatest_serial;
	const struct frame *unprinted; /* an added frame, which the next may yet be joined to */
	unsigned int nr_open, nr_traced_open;
	bool cut; /* the last top-level call had no exit */
};

struct graph_printer {
	struct sink sink;
	struct graph_printer_config config;
	const struct error_origin *origin; /* may be NULL */
	struct column_layout layout;
	struct graph_stream stream;
	struct list tasks;
};

static struct graph_printer *printer_of(struct sink *sink)
{
	return container_of(sink, struct graph_printer, sink);
}

static struct printed_task *state_of(struct graph_printer *printer, struct task *task)
{
	struct printed_task *state = task->cookie;

	if (!state && (state = calloc(1, sizeof(*state)))) {
		list_append(&printer->tasks, &state->node);
		task->cookie = state;
	}
	return state;
}

static void free_state(struct printed_task *state)
{
	list_remove(&state->node);
	writer_clear(&state->columns.text);
	free(state);
}

static void forget_task(struct sink *sink, struct task *task)
{
	if (task->cookie)
		free_state(take(task->cookie));
}

/* Lines from here on take the columns and the place of @record. */
static void move_to(struct graph_printer *printer, struct printed_task *state,
		    const struct record *record)
{
	if (state->serial == record->serial)
		return;
	columns_take(&state->columns, &printer->layout, &record->event);
	state->serial = record->serial;
	state->greatest_serial = max(state->greatest_serial, record->serial);
}

static int end_line(struct graph_printer *printer, const struct task *task, enum line_role role)
{
	const struct printed_task *state = task->cookie;
	const struct ordered_line line = { .serial = state->serial,
					   .comm = task->comm,
					   .pid = task->pid,
					   .cpu = state->columns.cpu,
					   .role = role };

	if (state->columns.text.err)
		return state->columns.text.err;
	return reorder_add(&printer->stream.lines, line);
}

static int print_opening(struct graph_printer *printer, struct task *task)
{
	struct printed_task *state = task->cookie;
	const struct frame *frame = take(state->unprinted);
	struct writer *out = &printer->stream.lines.text;

	if (!frame)
		return 0;
	columns_print_blank(out, &state->columns, frame->indent);
	body_print_opening(out, &printer->config.style, frame);
	return end_line(printer, task, ROLE_OTHER);
}

static int print_closing(struct graph_printer *printer, struct task *task, struct frame *frame)
{
	const struct printed_task *state = task->cookie;
	struct writer *out = &printer->stream.lines.text;
	int err = print_opening(printer, task);

	/* The cookie says that the frame has been closed with one that was joined to it. */
	if (frame->flags & FRAME_JOINED)
		frame->parent->cookie = frame->parent;
	if (err || frame->cookie)
		return err;
	columns_print_time(out, &state->columns, frame->total_ns, '~', frame->indent);
	body_print_closing(out, &printer->config.style, frame);
	return end_line(printer, task, ROLE_OTHER);
}

static int get_signature(const struct graph_printer *printer, const struct frame_records *records,
			 const struct signature **ret)
{
	bool needed = printer->config.style.typed_retval ||
		      (records->entry && records->entry->event.args);

	*ret = NULL;
	if (!needed || !records->symbol)
		return 0;
	return symbols_signature(printer->config.symbols, records->symbol, ret);
}

/* Without @exit it is an entry, without @entry an exit, else a leaf. */
static int print_call(struct graph_printer *printer, struct task *task, const struct frame *frame,
		      const struct record *entry, const struct record *exit,
		      const struct signature *signature)
{
	struct graph_style style = printer->config.style;
	struct printed_task *state = task->cookie;
	struct writer *out = &printer->stream.lines.text;
	const struct event *timed = exit && exit->event.flags & EVENT_HAS_DURATION ? &exit->event :
										     NULL;

	move_to(printer, state, entry ?: exit);
	if (timed && style.own_times)
		columns_print_time(out, &state->columns, frame->total_ns, 0, frame->indent);
	else if (exit && exit->event.line)
		columns_print_copy(out, &state->columns, exit->event.line, frame->indent);
	else if (timed)
		columns_print_time(out, &state->columns, timed->duration_ns, 0, frame->indent);
	else
		columns_print_blank(out, &state->columns, frame->indent);

	/* As the kernel does, name an exit whose entry is not right above it on this CPU. */
	style.tail |= !entry && !exit->event.line &&
		      (exit->event.cpu != frame->cpu ||
		       printer->config.info->content & TRACE_EXITS_ONLY);
	body_print_call(out, &style, frame, entry ? &entry->event : NULL,
			exit ? &exit->event : NULL, signature);
	if (printer->origin && printer->origin->serial == state->serial)
		error_origin_print(out, &style, printer->origin);
	return end_line(printer, task, ROLE_OTHER);
}

static int open_traced(struct graph_printer *printer, struct task *task, const struct frame *frame,
		       const struct frame_records *records)
{
	struct printed_task *state = task->cookie;
	const struct signature *signature;
	int err;

	state->nr_traced_open++;
	if (records->leaf || !records->entry)
		return 0;
	err = get_signature(printer, records, &signature);
	if (err)
		return err;
	return print_call(printer, task, frame, records->entry, NULL, signature);
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct graph_printer *printer = printer_of(sink);
	struct printed_task *state = state_of(printer, task);
	int err;

	if (!state)
		return -ENOMEM;
	state->nr_open++;
	err = frame->flags & FRAME_JOINED ? 0 : print_opening(printer, task);
	if (err || frame->kind == FRAME_MARKER)
		return err;
	if (frame->kind == FRAME_TRACED)
		return open_traced(printer, task, frame, records);
	/* A kept call may have lost its start. */
	if (!records->first)
		return 0;
	move_to(printer, state, records->first);
	state->unprinted = frame;
	return 0;
}

static int close_traced(struct graph_printer *printer, struct task *task, const struct frame *frame,
			const struct frame_records *records)
{
	struct printed_task *state = task->cookie;
	const struct signature *signature;
	int err = get_signature(printer, records, &signature);

	if (!err && records->exit)
		err = print_call(printer, task, frame, records->leaf ? records->entry : NULL,
				 records->exit, signature);
	else
		state->serial = state->greatest_serial;

	if (!--state->nr_traced_open)
		state->cut = !records->exit;
	return err;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct graph_printer *printer = printer_of(sink);
	struct printed_task *state = task->cookie;
	int err = 0;

	if (frame->kind == FRAME_TRACED)
		err = close_traced(printer, task, frame, records);
	else if (frame->kind != FRAME_MARKER)
		err = print_closing(printer, task, frame);
	if (err || --state->nr_open)
		return err;
	return printer->stream.spool && state->cut ? end_line(printer, task, ROLE_CUT) : 0;
}

static int print_plain(struct graph_printer *printer, const struct record *record)
{
	const struct graph_style *style = &printer->config.style;
	const struct event *event = &record->event;
	struct reorder *lines = &printer->stream.lines;

	if (event->flags & EVENT_BANNER && (style->filtered || style->per_task))
		return 0;
	if (event->type == EVENT_LOST && event->nr_lost)
		writer_printf(&lines->text, "CPU:%u [LOST %llu EVENTS]", event->cpu,
			      (unsigned long long)event->nr_lost);
	else if (event->type == EVENT_LOST)
		writer_printf(&lines->text, "CPU:%u [LOST EVENTS]", event->cpu);
	else if (event->line)
		escape_terminal(&lines->text, event->line->data, event->line->len);
	return reorder_add(lines, (struct ordered_line){ .serial = record->serial,
							 .role = event->flags & EVENT_JOINED ?
									 ROLE_SEQUEL :
									 ROLE_OTHER });
}

static int print_text(struct sink *sink, struct task *task, const struct record *record, int indent)
{
	struct graph_printer *printer = printer_of(sink);
	const struct event *event = &record->event;
	struct printed_task *state;
	struct writer *out;
	int err;

	if (!task)
		return print_plain(printer, record);
	state = state_of(printer, task);
	if (!state)
		return -ENOMEM;
	err = print_opening(printer, task);
	if (err)
		return err;

	out = &printer->stream.lines.text;
	move_to(printer, state, record);
	if (event->line && event->line->head.end)
		columns_print_copy(out, &state->columns, event->line, indent);
	else if (event->flags & EVENT_HAS_DURATION)
		columns_print_time(out, &state->columns, event->duration_ns, 0, indent);
	else
		columns_print_blank(out, &state->columns, indent);
	body_print_other(out, &printer->config.style, event);
	return end_line(printer, task, ROLE_OTHER);
}

static int advance(struct sink *sink, uint64_t serial)
{
	return graph_stream_advance(&printer_of(sink)->stream, serial);
}

static int show(struct sink *sink)
{
	return graph_stream_show(&printer_of(sink)->stream);
}

static void printer_init(struct graph_printer *printer, const struct graph_printer_config *config)
{
	*printer = (struct graph_printer){
		.sink = { .open = open_frame,
			  .close = close_frame,
			  .forget = forget_task,
			  .wants_records = true,
			  .text = print_text,
			  .advance = advance,
			  .idle = show },
		.config = *config,
		.stream = { .out = config->out, .layout = &printer->layout },
	};
	list_init(&printer->tasks);
	column_layout_init(&printer->layout, &config->style, config->info);
}

int graph_printer_new(const struct graph_printer_config *config, struct graph_printer **ret)
{
	struct graph_printer *printer __cleanup(graph_printer_release) = malloc(sizeof(*printer));
	const struct graph_style *style = &config->style;
	bool is_text = config->info->format == FORMAT_TEXT;
	bool names_tasks = is_text ? config->info->content & TRACE_HAS_TASK : style->verbose;

	if (!printer)
		return -ENOMEM;
	printer_init(printer, config);
	printer->stream.makes_banners = (!is_text || style->filtered) && !names_tasks;
	if (style->per_task && task_spool_new(&printer->stream.spool))
		return -ENOMEM;
	if (!is_text)
		columns_print_header(config->out, &printer->layout);
	*ret = take(printer);
	return 0;
}

void graph_printer_free(struct graph_printer *printer)
{
	if (!printer)
		return;
	for (struct list *node = printer->tasks.next, *next; node != &printer->tasks; node = next) {
		next = node->next;
		free_state(container_of(node, struct printed_task, node));
	}
	graph_stream_clear(&printer->stream);
	free(printer);
}

struct sink *graph_printer_sink(struct graph_printer *printer)
{
	return &printer->sink;
}

int graph_printer_finish(struct graph_printer *printer)
{
	return graph_stream_finish(&printer->stream);
}

int graph_print_tree(const struct graph_printer_config *config, const struct call_tree *tree,
		     const struct error_origin *origin)
{
	struct graph_printer printer;
	int err;

	if (tree->nr_dropped_lines) {
		log_warning("a call of %s is too long to keep: its first %llu lines are left out\n"
			    "narrow it with -G, -g or --graph-opts depth=",
			    tree->call->function->name, (unsigned long long)tree->nr_dropped_lines);
		writer_str(config->out, "...\n");
	}
	printer_init(&printer, config);
	printer.origin = origin;
	err = call_tree_replay(tree, &printer.sink);
	if (!err)
		err = graph_printer_finish(&printer);
	graph_stream_clear(&printer.stream);
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "tui/views/spikes.h"

#include <errno.h>
#include <inttypes.h>

#include "output/catch/words.h"
#include "tui/views/figures.h"
#include "util/text/units.h"

enum spike_line {
	LINE_SPIKE,
	LINE_PART,
	LINE_AGENT,
	LINE_STACK,
	LINE_FRAME,
};

struct spike_row {
	struct outline_row row;
	enum spike_line type;
	const struct explained_spike *spike;
	const struct wait_part *part; /* of a spike, its main one */
	const struct wait_stack *stack; /* that tells where it happened; may be NULL */
};

static const struct spike_row *to_spike_row(const struct outline_row *row)
{
	return container_of(row, const struct spike_row, row);
}

/* Adds a copy of @model, which takes the words of @text. */
static int add_row(struct outline *outline, struct outline_row *parent,
		   const struct spike_row *model, struct writer *text)
{
	struct spike_row *added = outline_add(outline, parent, sizeof(*added));
	const char *words = writer_string(text);

	if (!added || !words)
		return -ENOMEM;
	added->type = model->type;
	added->spike = model->spike;
	added->part = model->part;
	added->stack = model->stack;
	added->row.key = model->row.key;
	added->row.weight = model->row.weight;
	added->row.has_children = model->row.has_children;
	added->row.words = arena_copy(&outline->arena, words, text->len + 1);
	text->len = 0;
	return added->row.words ? 0 : -ENOMEM;
}

static int add_frames(struct outline *outline, struct outline_row *parent,
		      const struct wait_stack *stack)
{
	for (size_t i = stack->first; i < stack->nr_frames; i++) {
		const struct stack_frame *frame = &stack->frames[i];
		struct spike_row *added;

		if (lens_hides(&outline->settings->lens, frame->function, frame->kind))
			continue;
		added = outline_add(outline, parent, sizeof(*added));
		if (!added)
			return -ENOMEM;
		added->type = LINE_FRAME;
		added->row.key = frame;
		added->row.function = frame->function;
		added->row.kind = frame->kind;
		added->row.flags = frame->flags;
	}
	return 0;
}

/* Beside other lines, a stack gets a fold of its own. */
static int add_stack(struct outline *outline, struct outline_row *parent, bool is_alone,
		     const char *words)
{
	struct writer text __cleanup(writer_clear) = {};
	struct spike_row own = *to_spike_row(parent);

	if (is_alone || !own.stack->nr_frames)
		return add_frames(outline, parent, own.stack);
	own.type = LINE_STACK;
	own.row = (struct outline_row){ .key = own.stack, .has_children = true };
	writer_str(&text, words);
	return add_row(outline, parent, &own, &text);
}

static int add_parts(struct outline *outline, struct outline_row *parent,
		     const struct wait_part *parts, size_t count)
{
	struct writer text __cleanup(writer_clear) = {};

	for (const struct wait_part *part = parts; part < parts + count; part++) {
		const struct spike_row own = { { .key = part,
						 .weight = (int64_t)part->ns,
						 .has_children = part->by ||
								 part->stack.nr_frames },
					       LINE_PART,
					       to_spike_row(parent)->spike,
					       part,
					       &part->stack };

		write_part_words(&text, part);
		if (!part->by)
			write_agent_words(&text, part, ", ");
		if (add_row(outline, parent, &own, &text))
			return -ENOMEM;
	}
	return 0;
}

static int add_agent(struct outline *outline, struct outline_row *parent)
{
	struct writer text __cleanup(writer_clear) = {};
	struct spike_row own = *to_spike_row(parent);
	const struct wait_agent *agent = own.part->by;

	if (!agent)
		return 0;
	own.type = LINE_AGENT;
	own.stack = &agent->stack;
	own.row = (struct outline_row){ .key = agent,
					.weight = parent->weight,
					.has_children = agent->nr_parts || agent->stack.nr_frames };
	write_agent_words(&text, own.part, "");
	if (agent->nr_parts)
		writer_str(&text, ", which meanwhile was");
	return add_row(outline, parent, &own, &text);
}

static int longest_first(const void *left, const void *right)
{
	const struct explained_spike *a = *(const struct explained_spike *const *)left;
	const struct explained_spike *b = *(const struct explained_spike *const *)right;

	return compare(b->duration_ns, a->duration_ns) ?: compare(a, b);
}

static int add_spikes(struct outline *outline)
{
	const struct spike_list *list = outline->settings->subject->spikes;
	const struct explained_spike **spikes __cleanup(memory_release) = calloc(list->count + 1,
										 sizeof(*spikes));
	struct writer text __cleanup(writer_clear) = {};

	if (!spikes)
		return -ENOMEM;
	for (size_t i = 0; i < list->count; i++)
		spikes[i] = &list->items[i];
	if (outline->settings->by_weight)
		array_sort(spikes, list->count, sizeof(*spikes), longest_first);
	for (size_t i = 0; i < list->count; i++) {
		const struct explained_spike *spike = spikes[i];
		const struct wait_part *part = spike->nr_parts ? spike->parts : NULL;
		const struct spike_row own = { { .key = spike,
						 .weight = (int64_t)spike->duration_ns,
						 .has_children = part },
					       LINE_SPIKE,
					       spike,
					       part,
					       part ? &part->stack : NULL };

		write_conclusion(&text, spike, " ");
		if (add_row(outline, outline->top, &own, &text))
			return -ENOMEM;
	}
	return 0;
}

static int load(struct outline *outline, struct outline_row *row)
{
	const struct spike_row *own = to_spike_row(row);
	const struct wait_agent *agent;

	if (row == outline->top)
		return add_spikes(outline);
	if (own->type == LINE_SPIKE)
		return add_parts(outline, row, own->spike->parts, own->spike->nr_parts);
	if (own->type == LINE_STACK)
		return add_frames(outline, row, own->stack);
	agent = own->part->by;
	if (own->type == LINE_PART)
		return add_stack(outline, row, !agent, "its stack") ?: add_agent(outline, row);
	return add_parts(outline, row, agent->parts, agent->nr_parts) ?:
		       add_stack(outline, row, !agent->nr_parts,
				 agent->role == AGENT_WOKE || agent->role == AGENT_HELD ?
					 "its stack as it ended the wait" :
					 "its stack");
}

static void draw_titles(const struct outline *outline)
{
	figure_draw(STYLE_STRONG, "Time", false);
	screen_text(STYLE_STRONG, "  Share");
}

static void draw_figures(const struct outline *outline, const struct outline_row *row)
{
	const struct spike_row *own = to_spike_row(row);
	bool has_time = own->type == LINE_SPIKE || own->type == LINE_PART;

	figure_draw(STYLE_PLAIN, has_time ? format_ns((double)row->weight).text : "", false);
	if (own->type == LINE_PART && own->spike->duration_ns)
		share_draw(100.0 * (double)row->weight / (double)own->spike->duration_ns);
	else
		screen_printf(STYLE_PLAIN, "%*s", SHARE_WIDTH, "");
}

static void draw_note(const struct outline *outline, const struct outline_row *row)
{
	const struct spike_row *own = to_spike_row(row);
	const struct stack_frame *frame = row->key;
	const struct wait_part *part = own->part;

	if (own->type == LINE_FRAME && frame->position.file)
		screen_printf(STYLE_FAINT, "  %s:%u", frame->position.file, frame->position.line);
	if (own->type != LINE_PART)
		return;
	if (part->state == PART_RUNNING || part->is_sampled)
		screen_printf(STYLE_FAINT, "  (%s%" PRIu64 " sample%s)",
			      part->is_sampled ? "estimated from " : "", part->nr_samples,
			      plural(part->nr_samples));
	else if (part->count > 1)
		screen_printf(STYLE_FAINT, "  (%" PRIu64 " times)", part->count);
}

static struct source_place locate(const struct outline *outline, const struct outline_row *row)
{
	const struct spike_row *own = to_spike_row(row);
	const struct wait_stack *stack = own->stack;
	const struct stack_frame *frame = row->key;

	if (own->type == LINE_FRAME)
		return (struct source_place){ frame->function, frame->position };
	/* The position is in the focus, or in one of its callers. */
	for (size_t i = stack && stack->nr_frames ? stack->focus + 1 : 0; i--;) {
		frame = &stack->frames[i];
		if (frame->position.file == stack->position.file &&
		    frame->position.line == stack->position.line)
			return (struct source_place){ frame->function, frame->position };
	}
	return (struct source_place){};
}

static bool has_sought(const struct outline *outline, const struct outline_row *row)
{
	return true;
}

const struct outline_ops spikes_view = {
	.name = "Spikes",
	.heading = "Slow call, and where its time went",
	.load = load,
	.draw_titles = draw_titles,
	.draw_figures = draw_figures,
	.draw_note = draw_note,
	.locate = locate,
	.has_sought = has_sought,
};

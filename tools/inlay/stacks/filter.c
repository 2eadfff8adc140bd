// SPDX-License-Identifier: GPL-2.0-only
#include "stacks/filter.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "trace/pattern.h"
#include "trace/task_set.h"
#include "util/clock.h"
#include "util/containers/arena.h"
#include "util/containers/map.h"

/* What the patterns make of one function. */
struct frame_match {
	bool is_root, pruned, untraced, hidden;
};

struct sample_filter {
	struct sample_filter_config config;
	bool keeps_all_frames;
	struct task_set tasks;
	uint64_t first_ns;
	const struct function *irq_marker;
	struct map matches; /* by function */
	struct arena arena;
};

static bool keeps_all_frames(const struct sample_filter_config *config)
{
	const struct selection *selection = config->selection;

	return !selection->graph.count && !selection->nograph.count && !selection->trace.count &&
	       !selection->notrace.count && !selection->max_depth &&
	       !(config->hide && config->hide->count) && !config->no_inline &&
	       !config->separate_irqs && !config->drop_irqs;
}

int sample_filter_new(const struct sample_filter_config *config, struct sample_filter **ret)
{
	struct sample_filter *filter __cleanup(sample_filter_release) = calloc(1, sizeof(*filter));

	if (!filter)
		return -ENOMEM;
	filter->config = *config;
	filter->keeps_all_frames = keeps_all_frames(config);
	filter->irq_marker = function_named("[irq]");
	if (!filter->irq_marker || task_set_init(&filter->tasks, config->selection))
		return -ENOMEM;
	*ret = take(filter);
	return 0;
}

void sample_filter_free(struct sample_filter *filter)
{
	if (!filter)
		return;
	task_set_clear(&filter->tasks);
	map_clear(&filter->matches);
	arena_clear(&filter->arena);
	free(filter);
}

static bool has_comm(const struct strlist *globs, const char *comm)
{
	for (size_t i = 0; i < globs->count; i++) {
		if (!fnmatch(globs->items[i], comm, 0))
			return true;
	}
	return !globs->count;
}

int sample_filter_selects(struct sample_filter *filter, const struct sample *sample)
{
	const struct selection *selection = filter->config.selection;
	uint64_t elapsed_ns;

	if (sample->type == SAMPLE_FORK)
		return task_set_follow(&filter->tasks, sample);
	filter->first_ns = filter->first_ns ?: sample->time_ns;
	elapsed_ns = sample->time_ns - min(sample->time_ns, filter->first_ns);

	return elapsed_ns / NSEC_PER_MSEC >= selection->delay_ms &&
	       window_contains(&selection->window, filter->first_ns, sample->time_ns) &&
	       (!selection->cpus.size || idset_has(&selection->cpus, sample->cpu)) &&
	       task_set_has(&filter->tasks, sample->pid, sample->tgid) &&
	       has_comm(&selection->comms, sample->comm);
}

static bool matches(const struct strlist *patterns, const struct function *function)
{
	return patterns && (any_pattern_matches(patterns, function->name, function->module) ||
			    any_pattern_matches(patterns, function->source_name, function->module));
}

/* NULL if out of memory. */
static const struct frame_match *match_of(struct sample_filter *filter,
					  const struct function *function)
{
	const struct selection *selection = filter->config.selection;
	struct frame_match *match = map_get(&filter->matches, map_key(function), 0);

	if (match)
		return match;
	match = arena_alloc(&filter->arena, sizeof(*match));
	if (!match || map_put(&filter->matches, map_key(function), 0, match))
		return NULL;
	match->is_root = !selection->graph.count || matches(&selection->graph, function);
	match->pruned = matches(&selection->nograph, function);
	match->untraced = matches(&selection->notrace, function) ||
			  (selection->trace.count && !matches(&selection->trace, function));
	match->hidden = matches(filter->config.hide, function);
	return match;
}

/* The place of the outermost frame of an interrupt, or the number of frames. */
static size_t find_interrupt(const struct source_stack *stack)
{
	size_t i = 0;

	while (i < stack->nr_frames && !(stack->frames[i].flags & FRAME_INTERRUPT))
		i++;
	return i;
}

static bool is_added(const struct stack_frame *frame)
{
	return frame->kind == FRAME_INLINE || frame->flags & FRAME_INFERRED;
}

/* Keeps the frames that the patterns and depth= select, from @first on. */
static int keep_selected(struct sample_filter *filter, struct source_stack *stack, size_t first)
{
	uint64_t depth = 0, max_depth = filter->config.selection->max_depth;
	bool in_root = false;
	size_t kept = 0;

	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct stack_frame *frame = &stack->frames[i];
		const struct frame_match *match = match_of(filter, frame->function);

		if (!match)
			return -ENOMEM;
		if (match->pruned)
			break;
		in_root |= match->is_root;
		if (!in_root || i < first || match->untraced)
			continue;
		depth += frame->kind == FRAME_TRACED;
		if (max_depth && depth > max_depth)
			break;
		if (!match->hidden && !(filter->config.no_inline && is_added(frame)))
			stack->frames[kept++] = *frame;
	}
	stack->nr_frames = kept;
	return 0;
}

int sample_filter_trim(struct sample_filter *filter, struct source_stack *stack)
{
	size_t interrupt;
	int err;

	if (filter->keeps_all_frames)
		return 0;
	interrupt = find_interrupt(stack);
	if (interrupt < stack->nr_frames && filter->config.drop_irqs)
		stack->nr_frames = 0;
	if (interrupt >= stack->nr_frames || !filter->config.separate_irqs)
		return keep_selected(filter, stack, 0);

	err = keep_selected(filter, stack, interrupt);
	if (err || !stack->nr_frames)
		return err;
	memmove(stack->frames + 1, stack->frames, stack->nr_frames++ * sizeof(*stack->frames));
	stack->frames[0] = (struct stack_frame){ filter->irq_marker, .kind = FRAME_MARKER };
	return 0;
}

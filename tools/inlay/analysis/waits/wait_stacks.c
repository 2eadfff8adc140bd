// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/wait_stacks.h"

#include <errno.h>
#include <string.h>

#include "analysis/waits/landmarks.h"
#include "util/containers/array.h"

struct index_range {
	size_t start, end;
};

void stack_cache_clear(struct stack_cache *cache)
{
	map_clear(&cache->stacks);
	map_clear(&cache->marks);
}

/* Returns enum landmark bits, or -ENOMEM. */
static int cached_marks(struct stack_cache *cache, const struct function *function)
{
	size_t count = cache->marks.count;
	int *marks = map_get_or_new(&cache->marks, map_key(function), 0, cache->arena, sizeof(int));

	if (!marks)
		return -ENOMEM;
	if (cache->marks.count > count)
		*marks = landmarks_of(function);
	return *marks;
}

static int describe(struct stack_cache *cache, const struct source_stack *source,
		    struct resolved_stack *stack)
{
	size_t count = 0, interrupt = SIZE_MAX, innermost = 0;

	/* An interrupt may have come while the scheduler ran. */
	for (size_t i = 0; i < source->nr_frames; i++) {
		if (source->frames[i].flags & FRAME_INTERRUPT)
			innermost = i;
	}
	for (; count < source->nr_frames; count++) {
		int marks = cached_marks(cache, source->frames[count].function);

		if (marks < 0)
			return marks;
		if (marks & MARK_SCHEDULER && count > innermost)
			break;
		if (source->frames[count].flags & FRAME_INTERRUPT) {
			interrupt = count;
			stack->marks = 0;
		}
		if (marks & MARK_DISPATCHER || interrupt == count)
			stack->handler = count;
		stack->marks |= marks;
	}
	stack->nr_frames = count;
	stack->interrupt = min(interrupt, count);
	stack->frames = arena_copy(cache->arena, source->frames, count * sizeof(*stack->frames));
	return stack->frames ? 0 : -ENOMEM;
}

int stack_cache_get(struct stack_cache *cache, const struct stack_ref *ref,
		    const struct resolved_stack **ret)
{
	struct resolved_stack *stack = map_get(&cache->stacks, map_key(ref), 0);
	struct source_stack source;
	int err;

	*ret = stack;
	if (stack)
		return 0;
	*ret = stack = arena_alloc(cache->arena, sizeof(*stack));
	if (!stack)
		return -ENOMEM;
	if (ref)
		err = stack_resolve(cache->resolver, ref, &source);
	else
		err = stack_resolve_sample(cache->resolver, &(struct sample){ SAMPLE_USER },
					   &source);
	if (!err)
		err = describe(cache, &source, stack);
	return err ? err : map_put(&cache->stacks, map_key(ref), 0, stack);
}

static bool is_entry_code(const struct stack_frame *frame)
{
	return frame->position.file && !strncmp(frame->position.file, "arch/", strlen("arch/"));
}

static bool is_call_of(const struct stack_frame *frame, const char *name)
{
	return frame->kind != FRAME_INLINE && strcmp(frame->function->source_name, name) == 0;
}

static struct wait_stack cut(const struct resolved_stack *stack, struct index_range range,
			     const char *root)
{
	struct wait_stack result;
	size_t start = range.start;

	while (root && start < range.end && !is_call_of(&stack->frames[start], root))
		start++;
	if (root && start < range.end)
		return (struct wait_stack){ stack->frames + start, range.end - start };

	result = (struct wait_stack){ stack->frames + range.start, range.end - range.start };
	while (result.first + 1 < result.nr_frames && is_entry_code(&result.frames[result.first]))
		result.first++;
	return result;
}

static void set_focus(struct wait_stack *stack, size_t focus, size_t positioned)
{
	stack->focus = focus;
	stack->first = min(stack->first, positioned);
	stack->position = stack->frames[positioned].position;
}

static bool is_sleep(const struct stack_frame *frame)
{
	return landmarks_of(frame->function) & MARK_SLEEP;
}

/* The last of the first @count frames that is no plumbing; else the last that is no sleep. */
static size_t find_own_code(const struct wait_stack *stack, size_t count)
{
	size_t at = count;

	while (at && frame_is_plumbing(&stack->frames[at - 1]))
		at--;
	if (at)
		return at - 1;
	while (count > 1 && is_sleep(&stack->frames[count - 1]))
		count--;
	return count - 1;
}

static struct wait_stack focus_on_code(struct wait_stack stack, size_t count)
{
	if (count) {
		size_t own = find_own_code(&stack, count);

		set_focus(&stack, own, own);
	}
	return stack;
}

/* "inode_lock (fs/ext4/file.c:300)" tells more than either the caller or the lock's slow path. */
static struct wait_stack focus_on_call(struct wait_stack stack)
{
	size_t own;

	if (!stack.nr_frames)
		return stack;
	own = find_own_code(&stack, stack.nr_frames);
	if (own + 1 < stack.nr_frames && stack.frames[own].position.file &&
	    !is_sleep(&stack.frames[own + 1]))
		set_focus(&stack, own + 1, own);
	else
		set_focus(&stack, own, own);
	return stack;
}

struct wait_stack wait_stack_of_call(const struct resolved_stack *stack, const char *root)
{
	return focus_on_call(cut(stack, (struct index_range){ 0, stack->nr_frames }, root));
}

struct wait_stack wait_stack_of_interrupted(const struct resolved_stack *stack, const char *root)
{
	struct wait_stack result = cut(stack, (struct index_range){ 0, stack->interrupt }, root);

	return focus_on_code(result, result.nr_frames);
}

static struct index_range handler_range(const struct resolved_stack *stack)
{
	return (struct index_range){ stack->handler, stack->nr_frames };
}

struct wait_stack wait_stack_of_handler(const struct resolved_stack *stack)
{
	return focus_on_call(cut(stack, handler_range(stack), NULL));
}

static int function_order(const struct function *a, const struct function *b)
{
	return a == b ? 0 : strcmp(a->name, b->name);
}

/* An interrupt's samples are alike whatever it has interrupted. */
static int order_from(const struct resolved_stack *a, size_t a_start,
		      const struct resolved_stack *b, size_t b_start)
{
	const struct stack_frame *left = a->frames + a_start, *right = b->frames + b_start;
	size_t a_count = a->nr_frames - a_start, b_count = b->nr_frames - b_start;
	int order = 0;

	for (size_t i = 0; !order && i < min(a_count, b_count); i++)
		order = function_order(left[i].function, right[i].function);
	if (!order)
		order = compare(a_count, b_count);
	for (size_t i = 0; !order && i < a_count; i++)
		order = compare(left[i].position.line, right[i].position.line);
	return order;
}

static int task_order(const void *a, const void *b)
{
	return order_from(*(struct resolved_stack *const *)a, 0, *(struct resolved_stack *const *)b,
			  0);
}

static int handler_order(const void *left, const void *right)
{
	const struct resolved_stack *a = *(struct resolved_stack *const *)left;
	const struct resolved_stack *b = *(struct resolved_stack *const *)right;

	return order_from(a, handler_range(a).start, b, handler_range(b).start);
}

struct descent {
	const struct resolved_stack **samples;
	bool of_handler;
	size_t depth;
	bool by_line; /* all have the same functions by now */
};

/* NULL past the end of the stack. */
static const char *name_at(const struct descent *descent, size_t sample)
{
	const struct resolved_stack *stack = descent->samples[sample];
	size_t at = descent->depth + (descent->of_handler ? handler_range(stack).start : 0);

	return at < stack->nr_frames ? stack->frames[at].function->name : NULL;
}

static bool are_alike(const struct descent *descent, size_t a, size_t b)
{
	const char *left = name_at(descent, a), *right = name_at(descent, b);

	if (descent->by_line)
		return !(descent->of_handler ? handler_order : task_order)(&descent->samples[a],
									   &descent->samples[b]);
	return left && right ? strcmp(left, right) == 0 : left == right;
}

static struct index_range longest_run(const struct descent *descent, struct index_range range)
{
	struct index_range best = {};

	for (size_t start = range.start, end = start; start < range.end; start = end) {
		while (end < range.end && are_alike(descent, start, end))
			end++;
		if (end - start > best.end - best.start)
			best = (struct index_range){ start, end };
	}
	return best;
}

struct wait_stack wait_stack_of_samples(const struct resolved_stack **samples, size_t count,
					enum part_state state, const char *root)
{
	struct descent descent = { samples, state == PART_IRQ };
	struct index_range range = { 0, count };
	const struct resolved_stack *hottest;
	struct wait_stack stack;
	size_t nr_rare = 0; /* of its frames, those that under half of the samples have */

	array_sort(samples, count, sizeof(void *), descent.of_handler ? handler_order : task_order);
	for (;; descent.depth++) {
		range = longest_run(&descent, range);
		if (!name_at(&descent, range.start))
			break;
		nr_rare += 2 * (range.end - range.start) < count;
	}
	descent.by_line = true;
	hottest = samples[longest_run(&descent, range).start];

	if (state == PART_BLOCKED)
		return wait_stack_of_call(hottest, root);
	range = descent.of_handler ? handler_range(hottest) :
				     (struct index_range){ 0, hottest->nr_frames };
	stack = cut(hottest, range, descent.of_handler ? NULL : root);
	/* Where the samples agree on nothing but the way into the kernel, name the hottest. */
	return focus_on_code(stack,
			     stack.nr_frames -
				     (nr_rare + stack.first < stack.nr_frames ? nr_rare : 0));
}

const char *wait_stack_handler(const struct wait_stack *stack)
{
	size_t at = stack->nr_frames;

	while (at && !(landmarks_of(stack->frames[at - 1].function) & MARK_DISPATCHER))
		at--;
	if (!at || at == stack->nr_frames || stack->frames[at].kind == FRAME_INLINE)
		return NULL;
	return stack->frames[at].function->name;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Divides a slow call into parts, and then the time of each task that a part waited for. */
#include "analysis/waits/explanation.h"

#include <errno.h>

#include "analysis/waits/division.h"
#include "analysis/waits/landmarks.h"
#include "analysis/waits/rivals.h"

/* A task held a lock that was spun on if it could have for this much of the time... */
#define HOLDER_PERCENT 75
/* ...and all others together for less than this. */
#define OTHERS_PERCENT 25
#define MAX_SUSPECTS 4
/* On a busy machine every wait has a chain. Past so many parts, only long waits are followed. */
#define MANY_PARTS 1000
#define LONG_WAIT_PERCENT 1

struct spike_explainer {
	const struct spike *spike;
	const struct function *function;
	struct arena *arena;
	struct stack_cache stacks;
	struct timelines *timelines;

	/* The task whose time is being divided, and those that wait for it. */
	const struct spike_task *path[MAX_CHAIN_LENGTH + 1];
	size_t depth;
	size_t nr_parts; /* so far, at all depths */
};

static int divide(struct spike_explainer *explainer, const struct spike_task *task,
		  const struct stretches *windows, const struct wait_part **ret, size_t *count);

/* The stacks of the slow call itself begin with it. */
static const char *root_of(const struct spike_explainer *explainer)
{
	return explainer->depth ? NULL : explainer->function->source_name;
}

static int set_lone_frame(struct spike_explainer *explainer, const struct function *function,
			  struct wait_stack *ret)
{
	struct stack_frame frame = { function, .kind = FRAME_TRACED };

	*ret = (struct wait_stack){ arena_copy(explainer->arena, &frame, sizeof(frame)), 1 };
	return function && ret->frames ? 0 : -ENOMEM;
}

static const char *handler_of(const struct interrupt *interrupt, const struct wait_stack *stack)
{
	return interrupt->callback && interrupt->callback->symbol ? interrupt->callback->symbol :
								    wait_stack_handler(stack);
}

static bool may_follow(const struct spike_explainer *explainer, const struct spike_task *task,
		       const struct share *share)
{
	const struct spike *spike = explainer->spike;

	if (explainer->nr_parts > MANY_PARTS &&
	    share->ns < (spike->end_ns - spike->start_ns) / 100 * LONG_WAIT_PERCENT)
		return false;
	for (size_t i = 0; i <= explainer->depth; i++) {
		if (explainer->path[i] == task)
			return false;
	}
	return explainer->depth < MAX_CHAIN_LENGTH;
}

static const struct wait_part *find_work(const struct wait_agent *agent)
{
	for (size_t i = 0; i < agent->nr_parts; i++) {
		const struct wait_part *part = &agent->parts[i];

		if (part->state == PART_RUNNING || part->state == PART_IRQ || part->spins)
			return part;
	}
	return NULL;
}

/* Makes @agent that of @part, with what it did during @share. */
static int set_agent(struct spike_explainer *explainer, struct wait_agent agent,
		     const struct share *share, struct wait_part *part)
{
	if (agent.task && may_follow(explainer, agent.task, share)) {
		int err;

		explainer->depth++;
		err = divide(explainer, agent.task, &share->stretches, &agent.parts,
			     &agent.nr_parts);
		explainer->depth--;
		if (err)
			return err;
	}
	if ((agent.role == AGENT_RAN || agent.role == AGENT_HELD_INFERRED) && find_work(&agent))
		agent.stack = find_work(&agent)->stack;
	part->by = arena_copy(explainer->arena, &agent, sizeof(agent));
	return part->by ? 0 : -ENOMEM;
}

static int explain_sleep(struct spike_explainer *explainer, const struct share *share,
			 struct wait_part *part)
{
	const struct interval *sleep = share->typical;
	struct wait_agent agent = { AGENT_WOKE, sleep->waker, sleep->interrupt };
	const struct resolved_stack *own = NULL, *waker = NULL;
	int err = sleep->stack ? stack_cache_get(&explainer->stacks, sleep->stack, &own) : 0;

	if (!err && sleep->waker_stack)
		err = stack_cache_get(&explainer->stacks, sleep->waker_stack, &waker);
	if (err)
		return err;
	part->lock = sleep->lock;
	if (own)
		part->stack = wait_stack_of_call(own, root_of(explainer));
	if (!sleep->waker && !sleep->interrupt.kind) {
		part->is_open = sleep->end_ns == explainer->spike->end_ns;
		return 0;
	}

	if (waker)
		agent.stack = agent.task ? wait_stack_of_call(waker, NULL) :
					   wait_stack_of_handler(waker);
	if (!agent.task)
		agent.handler = handler_of(&agent.interrupt, &agent.stack);
	else if (sleep->kind == INTERVAL_UNBORN)
		agent.role = AGENT_FORKED;
	else if (own && waker && MARK_RELEASE(own->marks & MARK_LOCK_WAITS) & waker->marks)
		agent.role = AGENT_HELD;
	return set_agent(explainer, agent, share, part);
}

static int list_suspects(struct spike_explainer *explainer, const struct rivals *rivals,
			 struct wait_part *part)
{
	const struct spike_task **suspects = arena_alloc(explainer->arena,
							 MAX_SUSPECTS * sizeof(void *));

	if (!suspects)
		return -ENOMEM;
	part->suspects = suspects;
	for (size_t i = 0; i < rivals->count && rivals->items[i].ns >= part->ns / 10; i++) {
		/* So long a list would name everyone. */
		if (i == MAX_SUSPECTS) {
			part->nr_suspects = 0;
			break;
		}
		suspects[part->nr_suspects++] = rivals->items[i].task;
	}
	return 0;
}

static int explain_spin(struct spike_explainer *explainer, const struct share *share,
			struct wait_part *part)
{
	struct rivals rivals __cleanup(rivals_clear) = {};
	int err = rivals_for_lock(explainer->timelines, &share->stretches, share->typical->lock,
				  &rivals);

	if (err)
		return err;
	part->spins = true;
	part->lock = share->typical->lock;
	part->is_sampled = !part->lock;
	if (!rivals.count || rivals.items[0].ns * 100 < part->ns * HOLDER_PERCENT ||
	    (rivals.total_ns - rivals.items[0].ns) * 100 >= part->ns * OTHERS_PERCENT)
		return list_suspects(explainer, &rivals, part);
	return set_agent(explainer,
			 (struct wait_agent){ AGENT_HELD_INFERRED, rivals.items[0].task }, share,
			 part);
}

static int set_stopped_stack(struct spike_explainer *explainer, const struct stack_ref *ref,
			     struct wait_part *part)
{
	const struct resolved_stack *stack;
	int err = stack_cache_get(&explainer->stacks, ref, &stack);

	if (!err && !stack->interrupt)
		err = stack_cache_get(&explainer->stacks, NULL, &stack);
	if (err)
		return err;
	if (part->follows_wakeup && stack->interrupt == stack->nr_frames)
		part->stack = wait_stack_of_call(stack, root_of(explainer));
	else
		part->stack = wait_stack_of_interrupted(stack, root_of(explainer));
	return 0;
}

static int explain_preemption(struct spike_explainer *explainer, const struct share *share,
			      struct wait_part *part)
{
	struct rivals rivals __cleanup(rivals_clear) = {};
	int err = rivals_for_cpu(explainer->timelines, &share->stretches, &rivals);

	part->follows_wakeup = 2 * share->after_wakeup_ns > share->ns;
	if (!err && share->typical->stack)
		err = set_stopped_stack(explainer, share->typical->stack, part);
	/* The task that had the CPU longest may be one of those that were not recorded. */
	if (err || !rivals.count || rivals.items[0].ns < part->ns - min(part->ns, rivals.total_ns))
		return err;
	return set_agent(explainer,
			 (struct wait_agent){ AGENT_RAN, rivals.items[0].task,
					      .ns = rivals.items[0].ns },
			 share, part);
}

/* A timer cannot sample a hard interrupt, of which the events then tell at most the function. */
static int explain_interrupt(struct spike_explainer *explainer, const struct share *share,
			     struct wait_part *part)
{
	const char *name;

	part->interrupt = share->typical->interrupt;
	part->handler = handler_of(&part->interrupt, &part->stack);
	name = part->handler ?: part->interrupt.name;
	if (part->nr_samples || !name)
		return 0;
	return set_lone_frame(explainer, function_named(name), &part->stack);
}

static int explain_share(struct spike_explainer *explainer, const struct share *share,
			 struct wait_part *part)
{
	bool spins;

	*part = (struct wait_part){ share->state,
				    share->ns,
				    share->count,
				    share->nr_samples,
				    .shared_ns = share->shared_ns,
				    .nr_peers = share->nr_peers };
	if (!share->typical)
		return 0;
	spins = share->typical->kind == INTERVAL_SPINNING;
	/* A timer's samples of hard interrupts are few, and all of the moment when those end. */
	if (share->state == PART_IRQ && share->typical->interrupt.kind == INTERRUPT_HARD &&
	    share->nr_samples < share->ns / 2 / max(explainer->spike->sample_period_ns, 1U))
		part->nr_samples = 0;
	if (part->nr_samples)
		part->stack = wait_stack_of_samples(share->samples, share->nr_samples, share->state,
						    root_of(explainer));
	else if (!explainer->depth && (spins || share->state == PART_RUNNING) &&
		 set_lone_frame(explainer, explainer->function, &part->stack))
		return -ENOMEM;

	switch (share->state) {
	case PART_BLOCKED:
		return spins ? explain_spin(explainer, share, part) :
			       explain_sleep(explainer, share, part);
	case PART_PREEMPTED:
		return explain_preemption(explainer, share, part);
	case PART_IRQ:
		return explain_interrupt(explainer, share, part);
	default:
		return 0;
	}
}

static int divide(struct spike_explainer *explainer, const struct spike_task *task,
		  const struct stretches *windows, const struct wait_part **ret, size_t *count)
{
	struct division division __cleanup(division_clear) = {};
	const struct task_timeline *timeline;
	struct wait_part *parts;
	int err = timelines_task(explainer->timelines, task, &timeline);

	if (!err)
		err = division_make(&division, timeline, windows);
	if (err)
		return err;
	*ret = parts = arena_alloc(explainer->arena, (division.count + 1) * sizeof(*parts));
	if (!parts)
		return -ENOMEM;
	*count = division.count;
	explainer->nr_parts += division.count;
	explainer->path[explainer->depth] = task;
	for (size_t i = 0; !err && i < division.count; i++)
		err = explain_share(explainer, division.shares[i], &parts[i]);
	return err;
}

/* Many short sleeps in one place count together, whoever ended each. */
static const struct wait_part *find_main(const struct wait_part *parts, size_t count)
{
	const struct wait_part *main = NULL;

	for (size_t i = 0; i < count; i++) {
		if (!main || parts[i].shared_ns > main->shared_ns)
			main = &parts[i];
	}
	return main;
}

static void conclude(struct explained_spike *explanation)
{
	const struct wait_part *part = find_main(explanation->parts, explanation->nr_parts);

	while (part) {
		const struct wait_agent *agent = part->by;

		explanation->chain[explanation->chain_length++] = part;
		if (!agent)
			break;
		/* Of a task that took the CPU, only what it did there delayed the waiter. */
		part = agent->role == AGENT_RAN ? find_work(agent) :
						  find_main(agent->parts, agent->nr_parts);
	}
}

static void explainer_clear(struct spike_explainer *explainer)
{
	timelines_release(&explainer->timelines);
	stack_cache_clear(&explainer->stacks);
}

int spike_explain(const struct spike *spike, struct stack_resolver *resolver, struct arena *arena,
		  struct explained_spike *ret)
{
	struct spike_explainer explainer __cleanup(
		explainer_clear) = { spike, NULL, arena, { resolver, arena } };
	struct stretch call = { spike->start_ns, spike->end_ns };
	struct source_stack entry;
	/* Where the kernel hides its symbols, only debug info has the name. */
	int err = stack_resolve(resolver, &(struct stack_ref){ &spike->function, 1, true }, &entry);

	if (err)
		return err;
	explainer.function = entry.frames[0].function;
	if (timelines_new(spike, &explainer.stacks, &explainer.timelines))
		return -ENOMEM;
	*ret = (struct explained_spike){ explainer.function->name,
					 explainer.function->module,
					 spike->task,
					 spike->outcome,
					 spike->cpu,
					 spike->start_ns,
					 stretch_ns(&call) };
	err = divide(&explainer, spike->task, &(struct stretches){ &call, 1 }, &ret->parts,
		     &ret->nr_parts);
	if (!err)
		conclude(ret);
	return err;
}

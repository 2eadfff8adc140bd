// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/migration.h"

#include <errno.h>

#include "graph/build/fit.h"
#include "graph/build/schedule.h"

/* Each line earns some comparisons for reading ahead, which keeps the time linear. */
#define EFFORT_PER_LINE 64
#define MAX_EFFORT (1 << 20)
#define MAX_EFFORT_AT_ONCE (1 << 16)

struct migration {
	struct builder *builder;
	struct tracks tracks;
	size_t effort;
	bool has_banners;
	bool shares_cpus; /* tasks have taken turns on a CPU, so the banners were taken out */
	struct event named;
	struct fit fit;
	/* The id of the track that had each CPU's latest line; 0 right after a banner. */
	int64_t last_on_cpu[MAX_CPUS];
};

struct migration *migration_new(struct builder *builder)
{
	struct migration *migration = calloc(1, sizeof(*migration));

	if (!migration)
		return NULL;
	migration->builder = builder;
	migration->effort = MAX_EFFORT;
	builder->tracks = &migration->tracks;
	tracks_init(builder->tracks);
	return migration;
}

void migration_free(struct migration *migration)
{
	if (migration)
		tracks_clear(&migration->tracks);
	free(migration);
}

/* A named task that was followed to a CPU has its lines, for as long as it stays there. */
static const struct event *with_name(struct migration *migration, const struct event *event)
{
	const struct builder *builder = migration->builder;
	const struct task_state *task;

	if (event->pid != PID_UNKNOWN || event->cpu >= builder->nr_cpus)
		return event;
	task = builder->cpus[event->cpu].task;
	if (!task || task->task.pid <= 0 || migration->last_on_cpu[event->cpu] != task->task.pid)
		return event;
	migration->named = *event;
	migration->named.pid = task->task.pid;
	migration->named.comm = task->pending && task->pending->comm ? task->pending->comm :
								       task->task.comm;
	return &migration->named;
}

static int find_track(struct migration *migration, const struct event *event)
{
	struct task_state *task;
	int err = schedule_task_of(migration->builder, with_name(migration, event), &task);

	if (err || (migration->tracks.current && migration->tracks.current->task == task))
		return err;
	return tracks_enter(&migration->tracks, task);
}

/* Whether lines that no stack could be chosen for may have continued this one. */
static bool is_ambiguous(const struct migration *migration, const struct stack_track *track)
{
	return track->serial < migration->tracks.levels[track->level].ambiguous_serial;
}

static bool is_asleep(const struct task_state *task)
{
	for (const struct call *call = task->top; call; call = call->parent) {
		if (call->role.may_sleep)
			return true;
	}
	return false;
}

/* What strikes in the tracer's hooks is one level too deep, and then the task comes back up. */
static bool is_near_hook(struct builder *builder, const struct stack_track *own,
			 const struct event *event)
{
	const struct call *top = own->task->top;
	int level = level_before(event);

	if (abs(level - own->level) != 1)
		return false;
	if (event->flags & EVENT_HARDIRQ ||
	    traits_entered(&builder->traits, event) & (TRAIT_INTERRUPT | TRAIT_STARTS_INTERRUPTION))
		return true;
	if (builder->annotations.open.count)
		return own->level;
	return level < own->level && (!top || level > top->depth);
}

/* Whether there is no reason to think that @event is another task's than @own's. */
static bool goes_on(struct migration *migration, const struct stack_track *own,
		    const struct event *event)
{
	struct builder *builder = migration->builder;
	const struct call *top = own->task->top;

	if (level_before(event) != own->level)
		return !event->pid || is_near_hook(builder, own, event);
	if (!event->pid || !own->level)
		return true;
	if (is_ambiguous(migration, own))
		return false;
	if (event->pid != PID_UNKNOWN)
		return true;
	if (event->type == EVENT_EXIT)
		return !top || !event->func || event->func->name == top->func->name;
	return own->arrived_at || !(traits_entered(&builder->traits, event) & TRAIT_SWITCHES_IN);
}

/* Returns false if there is no room. */
static bool add_candidates(struct fit *fit, const struct list *tracks, const struct event *event)
{
	for (const struct list *node = tracks->next; node != tracks; node = node->next) {
		struct task_state *task = container_of(node, struct stack_track, node)->task;

		if (fit->count == MAX_CANDIDATES)
			return false;
		/* A banner may have named it since it was filed. */
		if (event->pid == PID_UNKNOWN || task->task.pid == PID_UNKNOWN)
			fit->candidates[fit->count++] = (struct stack_candidate){ task, task->top };
	}
	return true;
}

/* Returns false if some stacks that have the level of @event are left out. */
static bool gather(struct migration *migration, const struct stack_track *own,
		   const struct event *event)
{
	const struct track_level *level = &migration->tracks.levels[level_before(event)];
	struct fit *fit = &migration->fit;
	bool own_fits = own->level && own->level == level_before(event);

	fit->count = 0;
	fit->has_exit = false;
	fit->shares_cpus = migration->shares_cpus;
	fit->effort = min(migration->effort, (size_t)MAX_EFFORT_AT_ONCE);
	if (own_fits)
		fit->candidates[fit->count++] = (struct stack_candidate){ own->task,
									  own->task->top };
	if (!add_candidates(fit, &level->unnamed, event) || level->overflowed)
		return false;
	if (event->pid != PID_UNKNOWN || (own_fits && !is_ambiguous(migration, own)))
		return true;
	return add_candidates(fit, &level->named, event);
}

/* The candidate that the kernel vouches for, by a banner or by printing none. */
static struct stack_track *find_vouched(const struct migration *migration,
					const struct event *event)
{
	const struct fit *fit = &migration->fit;
	int64_t id = event->pid == PID_UNKNOWN ? migration->last_on_cpu[event->cpu] : event->pid;

	if (migration->shares_cpus)
		return NULL;
	for (size_t i = 0; i < fit->count; i++) {
		struct stack_track *track = tracks_find(&migration->tracks,
							fit->candidates[i].task);

		if (track->id == id && !is_ambiguous(migration, track))
			return track;
	}
	return NULL;
}

/* Another task takes the CPU. Only where banners are missing can @own be one that comes back. */
static int displace(struct migration *migration, struct stack_track *own, const struct event *event)
{
	struct builder *builder = migration->builder;
	struct track_level *level = &migration->tracks.levels[own->level];
	bool may_return = !migration->has_banners && is_asleep(own->task) &&
			  (migration->shares_cpus || !is_ambiguous(migration, own));

	if (own->task->task.pid != PID_UNKNOWN && event->pid == PID_UNKNOWN)
		return schedule_leave(builder, &builder->cpus[event->cpu]);
	if (may_return && level->nr_parked < MAX_CANDIDATES) {
		level->nr_parked++;
		migration->shares_cpus = true;
		schedule_park(builder, own->task);
		return 0;
	}
	level->overflowed |= may_return;
	return schedule_end(builder, own->task);
}

static int follow(struct migration *migration, struct stack_track *track, const struct event *event)
{
	struct task_state *task = track->task;
	int err = displace(migration, migration->tracks.current, event);

	if (err)
		return err;
	migration->tracks.levels[track->level].nr_parked -= task->parked;
	if (event->pid != PID_UNKNOWN && migration->last_on_cpu[task->task.cpu] == track->id)
		migration->last_on_cpu[task->task.cpu] = event->pid;
	err = schedule_move(migration->builder, task, event);
	if (err)
		return err;
	return tracks_enter(&migration->tracks, task);
}

static int start_anew(struct migration *migration, const struct event *event)
{
	int err = displace(migration, migration->tracks.current, event);

	if (err)
		return err;
	return find_track(migration, event);
}

/* Several stacks fit, so the lines continue none of them. */
static int give_up(struct migration *migration, const struct event *event)
{
	struct builder *builder = migration->builder;
	int err = start_anew(migration, event);

	if (err)
		return err;
	migration->tracks.levels[level_before(event)].ambiguous_serial = builder->serial + 1;
	migration->tracks.current->adrift = true;
	builder->stats.nr_ambiguous_switches++;
	return 0;
}

/* Depth alone is no reason to take a stack from a task that shows no sign of having stopped. */
static bool has_stopped(struct migration *migration, const struct event *event)
{
	const struct fit *fit = &migration->fit;

	if (fit->has_exit || traits_entered(&migration->builder->traits, event) & TRAIT_SWITCHES_IN)
		return true;
	for (size_t i = 0; i < fit->count; i++) {
		if (is_asleep(fit->candidates[i].task))
			return true;
	}
	return false;
}

/* Gives @event to the one stack that is left, if any. @complete is what gather() returned. */
static int choose(struct migration *migration, const struct event *event, bool complete)
{
	struct stack_track *own = migration->tracks.current,
			   *track = find_vouched(migration, event);
	const struct fit *fit = &migration->fit;

	if (!track && complete && fit->count == 1)
		track = tracks_find(&migration->tracks, fit->candidates[0].task);
	if (track == own)
		return 0;
	if ((fit->count || !complete) && has_stopped(migration, event))
		return track ? follow(migration, track, event) : give_up(migration, event);
	/* A stack that is awake has lost some lines, and the builder keeps what it can of it. */
	if (own->level && (is_asleep(own->task) || is_ambiguous(migration, own)) &&
	    event->pid == PID_UNKNOWN && level_before(event) != own->level)
		return start_anew(migration, event);
	return 0;
}

static int resolve(struct migration *migration, const struct event *event, const struct event *end,
		   bool now)
{
	struct fit *fit = &migration->fit;
	bool complete = gather(migration, migration->tracks.current, event);
	size_t effort = fit->effort;
	int err;

	if (complete && fit->count == 1 &&
	    fit->candidates[0].task == migration->tracks.current->task)
		return 0;
	if (fit->count && !fit_narrow(fit, &migration->builder->traits, event, end) && !now)
		return -EAGAIN;
	migration->effort -= effort - fit->effort;
	err = choose(migration, event, complete);
	if (!err)
		migration->tracks.current->arrived_at = level_before(event);
	return err;
}

static void advance(struct migration *migration, const struct event *event)
{
	struct builder *builder = migration->builder;
	struct stack_track *track = migration->tracks.current;

	if (unlikely(track->adrift)) {
		track->adrift = level_before(event);
		/* The calls that it makes, and those of the unknown stack that it closes. */
		if (track->adrift && event->type <= EVENT_LEAF)
			builder->stats.nr_ambiguous += event->type != EVENT_EXIT ||
						       !track->task->top;
	}
	if (unlikely(track->arrived_at) &&
	    (event->depth < track->arrived_at ||
	     traits_entered(&builder->traits, event) & (TRAIT_SWITCHES_IN | TRAIT_SLEEPS)))
		track->arrived_at = 0;
	track->level = level_after(event);
	track->serial = builder->serial + 1;
	migration->last_on_cpu[event->cpu] = track->id;
	migration->effort = min(migration->effort + EFFORT_PER_LINE, (size_t)MAX_EFFORT);
}

/*
 * Most lines plainly continue the one before. Takes as many as do after @first, which is placed.
 * That saves a fifth of the time of folding a large trace.
 */
static int take_plain_lines(struct migration *migration, const struct event *first,
			    const struct event *end)
{
	struct stack_track *track = migration->tracks.current;
	const struct event *event = first + 1;
	int count;

	if (track->adrift || track->arrived_at || track->task->task.pid != first->pid)
		return 0;
	for (; event < end && event->type <= EVENT_LEAF && has_level(event); event++) {
		if (event->cpu != first->cpu || event->pid != first->pid ||
		    level_before(event) != track->level)
			break;
		if (event->pid == PID_UNKNOWN &&
		    ((event->type == EVENT_EXIT && event->func) ||
		     traits_entered(&migration->builder->traits, event) & TRAIT_SWITCHES_IN))
			break;
		track->level = level_after(event);
	}
	count = event - first - 1;
	track->serial += count;
	migration->effort = min(migration->effort + (size_t)count * EFFORT_PER_LINE,
				(size_t)MAX_EFFORT);
	return count;
}

int migration_place(struct migration *migration, const struct event *event, const struct event *end,
		    bool now, const struct event **ret)
{
	if (has_level(event)) {
		int err = find_track(migration, event);

		if (!err && !goes_on(migration, migration->tracks.current, event))
			err = resolve(migration, event, end, now);
		if (err)
			return err;
		advance(migration, event);
	} else if (event->type == EVENT_SWITCH) {
		migration->has_banners = true;
		migration->last_on_cpu[event->cpu] = 0;
	}
	*ret = event->type <= EVENT_COMMENT ? with_name(migration, event) : event;
	return *ret == event && has_level(event) ? 1 + take_plain_lines(migration, event, end) : 1;
}

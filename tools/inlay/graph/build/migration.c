// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/migration.h"

#include <errno.h>

#include "graph/build/builder.h"
#include "graph/build/fit.h"
#include "trace/limits.h"

/* Each line earns some comparisons for reading ahead, which keeps the time linear. */
#define EFFORT_PER_LINE 64
#define MAX_EFFORT (1 << 20)
#define MAX_EFFORT_AT_ONCE (1 << 16)

/* Where a task's lines have got to. */
struct track {
	struct list node; /* in its level, unless it is the current one */
	struct task_state *task;
	int64_t id; /* the pid, or else a negative number */
	uint64_t serial; /* of its latest line */
	int level;
	int arrived_at; /* the level at which it came, until its switch shows; else 0 */
	bool adrift; /* its outer calls are those of one of several stacks */
};

struct level {
	struct list named, unnamed;
	uint64_t doubt_serial; /* a stack that is older may have been continued elsewhere */
	unsigned int nr_parked;
	bool overflowed; /* a stack was dropped, so the lists are not complete */
};

struct migration {
	struct builder *builder;
	struct map tracks; /* by task */
	struct pool pool;
	struct track *current; /* of the latest line */
	int64_t last_id;
	size_t effort;
	bool has_banners;
	bool shares_cpus; /* tasks have taken turns on a CPU, so the banners were taken out */
	struct event named;
	struct fit fit;
	struct level levels[MAX_STACK_DEPTH + 1];
	int64_t last_on_cpu
		[MAX_CPUS]; /* the id of the latest line's track, since the last banner */
};

struct migration *migration_new(struct builder *builder)
{
	struct migration *migration = calloc(1, sizeof(*migration));

	if (!migration)
		return NULL;
	migration->builder = builder;
	migration->effort = MAX_EFFORT;
	for (size_t i = 0; i < ARRAY_SIZE(migration->levels); i++) {
		list_init(&migration->levels[i].named);
		list_init(&migration->levels[i].unnamed);
	}
	return migration;
}

void migration_free(struct migration *migration)
{
	if (!migration)
		return;
	map_clear(&migration->tracks);
	pool_clear(&migration->pool);
	free(migration);
}

static bool is_named(const struct task_state *task)
{
	return task->task.pid != PID_UNKNOWN;
}

static struct track *track_of(const struct migration *migration, const struct task_state *task)
{
	return map_get(&migration->tracks, map_key(task), 0);
}

bool migration_is_newer(const struct migration *migration, const struct task_state *task,
			const struct task_state *other)
{
	const struct track *track = track_of(migration, task), *rival = track_of(migration, other);

	return track && (!rival || track->serial > rival->serial);
}

void migration_forget(struct migration *migration, const struct task_state *task)
{
	struct track *track = map_remove(&migration->tracks, map_key(task), 0);

	if (!track)
		return;
	if (migration->current == track)
		migration->current = NULL;
	migration->levels[track->level].nr_parked -= task->parked;
	list_remove(&track->node);
	pool_put(&migration->pool, track);
}

/* An idle task never leaves its CPU, and an empty stack cannot be continued. */
static void file_current(struct migration *migration)
{
	struct track *track = take(migration->current);
	struct level *level;

	if (!track || !track->level || !track->task->task.pid)
		return;
	level = &migration->levels[track->level];
	list_append(is_named(track->task) ? &level->named : &level->unnamed, &track->node);
}

static int make_current(struct migration *migration, struct task_state *task)
{
	struct track *track = track_of(migration, task);

	file_current(migration);
	if (!track) {
		track = pool_get(&migration->pool, sizeof(*track));
		if (!track || map_put(&migration->tracks, map_key(task), 0, track))
			return -ENOMEM;
		*track = (struct track){ .task = task, .id = --migration->last_id };
		list_init(&track->node);
	}
	if (is_named(task))
		track->id = task->task.pid;
	list_remove(&track->node);
	migration->current = track;
	return 0;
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
	migration->named.comm = task->hold && task->hold->comm ? task->hold->comm : task->task.comm;
	return &migration->named;
}

static inline int find_track(struct migration *migration, const struct event *event)
{
	struct task_state *task;
	int err = builder_task_of(migration->builder, with_name(migration, event), &task);

	if (err || (migration->current && migration->current->task == task))
		return err;
	return make_current(migration, task);
}

static bool is_doubtful(const struct migration *migration, const struct track *track)
{
	return track->serial < migration->levels[track->level].doubt_serial;
}

static bool is_asleep(const struct task_state *task)
{
	for (const struct call *call = task->top; call; call = call->parent) {
		if (call->flags & CALL_MAY_SLEEP)
			return true;
	}
	return false;
}

/* What strikes in the tracer's hooks is one level too deep, and then the task comes back up. */
static bool is_near_hook(struct builder *builder, const struct track *own,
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
static bool goes_on(struct migration *migration, const struct track *own, const struct event *event)
{
	struct builder *builder = migration->builder;
	const struct call *top = own->task->top;

	if (level_before(event) != own->level)
		return !event->pid || is_near_hook(builder, own, event);
	if (!event->pid || !own->level)
		return true;
	if (is_doubtful(migration, own))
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
		struct task_state *task = container_of(node, struct track, node)->task;

		if (fit->count == MAX_CANDIDATES)
			return false;
		/* A banner may have named it since it was filed. */
		if (event->pid == PID_UNKNOWN || !is_named(task))
			fit->candidates[fit->count++] = (struct candidate){ task, task->top };
	}
	return true;
}

/* Returns false if some stacks that have the level of @event are left out. */
static bool gather(struct migration *migration, const struct track *own, const struct event *event)
{
	const struct level *level = &migration->levels[level_before(event)];
	struct fit *fit = &migration->fit;
	bool own_fits = own->level && own->level == level_before(event);

	fit->count = 0;
	fit->has_exit = false;
	fit->shares_cpus = migration->shares_cpus;
	fit->effort = min(migration->effort, (size_t)MAX_EFFORT_AT_ONCE);
	if (own_fits)
		fit->candidates[fit->count++] = (struct candidate){ own->task, own->task->top };
	if (!add_candidates(fit, &level->unnamed, event) || level->overflowed)
		return false;
	if (event->pid != PID_UNKNOWN || (own_fits && !is_doubtful(migration, own)))
		return true;
	return add_candidates(fit, &level->named, event);
}

/* The candidate that the kernel vouches for, by a banner or by printing none. */
static struct track *find_vouched(const struct migration *migration, const struct event *event)
{
	const struct fit *fit = &migration->fit;
	int64_t id = event->pid == PID_UNKNOWN ? migration->last_on_cpu[event->cpu] : event->pid;

	if (migration->shares_cpus)
		return NULL;
	for (size_t i = 0; i < fit->count; i++) {
		struct track *track = track_of(migration, fit->candidates[i].task);

		if (track->id == id && !is_doubtful(migration, track))
			return track;
	}
	return NULL;
}

/* Another task takes the CPU. Only where banners are missing can @own be one that comes back. */
static int displace(struct migration *migration, struct track *own, const struct event *event)
{
	struct builder *builder = migration->builder;
	struct level *level = &migration->levels[own->level];
	bool may_return = !migration->has_banners && is_asleep(own->task) &&
			  (migration->shares_cpus || !is_doubtful(migration, own));

	if (is_named(own->task) && event->pid == PID_UNKNOWN)
		return schedule_leave(builder, event->cpu);
	if (may_return && level->nr_parked < MAX_CANDIDATES) {
		level->nr_parked++;
		migration->shares_cpus = true;
		schedule_park(builder, own->task);
		return 0;
	}
	level->overflowed |= may_return;
	return schedule_drop(builder, own->task);
}

static int follow(struct migration *migration, struct track *track, const struct event *event)
{
	struct task_state *task = track->task;
	int err = displace(migration, migration->current, event);

	if (err)
		return err;
	migration->levels[track->level].nr_parked -= task->parked;
	if (event->pid != PID_UNKNOWN && migration->last_on_cpu[task->task.cpu] == track->id)
		migration->last_on_cpu[task->task.cpu] = event->pid;
	err = schedule_move(migration->builder, task, event);
	if (err)
		return err;
	return make_current(migration, task);
}

static int start_anew(struct migration *migration, const struct event *event)
{
	int err = displace(migration, migration->current, event);

	if (err)
		return err;
	return find_track(migration, event);
}

static int give_up(struct migration *migration, const struct event *event)
{
	struct builder *builder = migration->builder;
	int err = start_anew(migration, event);

	if (err)
		return err;
	migration->levels[level_before(event)].doubt_serial = builder->serial + 1;
	migration->current->adrift = true;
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

static int choose(struct migration *migration, const struct event *event, bool complete)
{
	struct track *own = migration->current, *track = find_vouched(migration, event);
	const struct fit *fit = &migration->fit;

	if (!track && complete && fit->count == 1)
		track = track_of(migration, fit->candidates[0].task);
	if (track == own)
		return 0;
	if ((fit->count || !complete) && has_stopped(migration, event))
		return track ? follow(migration, track, event) : give_up(migration, event);
	/* A stack that is awake has lost some lines, and the builder keeps what it can of it. */
	if (own->level && (is_asleep(own->task) || is_doubtful(migration, own)) &&
	    event->pid == PID_UNKNOWN && level_before(event) != own->level)
		return start_anew(migration, event);
	return 0;
}

static int resolve(struct migration *migration, const struct event *event, const struct event *end,
		   bool now)
{
	struct fit *fit = &migration->fit;
	bool complete = gather(migration, migration->current, event);
	size_t effort = fit->effort;
	int err;

	if (complete && fit->count == 1 && fit->candidates[0].task == migration->current->task)
		return 0;
	if (fit->count && !fit_narrow(fit, &migration->builder->traits, event, end) && !now)
		return -EAGAIN;
	migration->effort -= effort - fit->effort;
	err = choose(migration, event, complete);
	if (!err)
		migration->current->arrived_at = level_before(event);
	return err;
}

static void advance(struct migration *migration, const struct event *event)
{
	struct builder *builder = migration->builder;
	struct track *track = migration->current;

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

int migration_place(struct migration *migration, const struct event *event, const struct event *end,
		    bool now, const struct event **ret)
{
	if (has_level(event)) {
		int err = find_track(migration, event);

		if (!err && !goes_on(migration, migration->current, event))
			err = resolve(migration, event, end, now);
		if (err)
			return err;
		advance(migration, event);
	} else if (event->type == EVENT_SWITCH) {
		migration->has_banners = true;
		migration->last_on_cpu[event->cpu] = 0;
	}
	*ret = event->type <= EVENT_COMMENT ? with_name(migration, event) : event;
	return 0;
}

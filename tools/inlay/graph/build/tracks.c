// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/tracks.h"

#include <errno.h>

void tracks_init(struct tracks *tracks)
{
	for (size_t i = 0; i < ARRAY_SIZE(tracks->levels); i++) {
		list_init(&tracks->levels[i].named);
		list_init(&tracks->levels[i].unnamed);
	}
}

void tracks_clear(struct tracks *tracks)
{
	map_clear(&tracks->by_task);
	pool_clear(&tracks->pool);
}

struct stack_track *tracks_find(const struct tracks *tracks, const struct task_state *task)
{
	return map_get(&tracks->by_task, map_key(task), 0);
}

bool tracks_is_newer(const struct tracks *tracks, const struct task_state *task,
		     const struct task_state *other)
{
	const struct stack_track *track = tracks_find(tracks, task),
				 *rival = tracks_find(tracks, other);

	return track && (!rival || track->serial > rival->serial);
}

void tracks_forget(struct tracks *tracks, const struct task_state *task)
{
	struct stack_track *track = map_remove(&tracks->by_task, map_key(task), 0);

	if (!track)
		return;
	if (tracks->current == track)
		tracks->current = NULL;
	tracks->levels[track->level].nr_parked -= task->parked;
	list_remove(&track->node);
	pool_put(&tracks->pool, track);
}

/* An idle task never leaves its CPU, and an empty stack cannot be continued. */
static void file_current(struct tracks *tracks)
{
	struct stack_track *track = take(tracks->current);
	struct track_level *level;

	if (!track || !track->level || !track->task->task.pid)
		return;
	level = &tracks->levels[track->level];
	list_append(track->task->task.pid != PID_UNKNOWN ? &level->named : &level->unnamed,
		    &track->node);
}

int tracks_enter(struct tracks *tracks, struct task_state *task)
{
	struct stack_track *track = tracks_find(tracks, task);

	file_current(tracks);
	if (!track) {
		track = pool_get(&tracks->pool, sizeof(*track));
		if (!track || map_put(&tracks->by_task, map_key(task), 0, track))
			return -ENOMEM;
		*track = (struct stack_track){ .task = task, .id = --tracks->last_id };
		list_init(&track->node);
	}
	if (task->task.pid != PID_UNKNOWN)
		track->id = task->task.pid;
	list_remove(&track->node);
	tracks->current = track;
	return 0;
}

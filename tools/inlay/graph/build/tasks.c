// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/tasks.h"

#include <errno.h>

#include "util/containers/hash.h"

#define MIN_BUCKETS 64
#define TASKS_PER_BUCKET 2

static struct task_state **bucket_of(const struct tasks *tasks, int pid, unsigned int cpu)
{
	/* Pids are dense, so that they spread well as they are. The shift breaks up strides. */
	uint32_t key = is_per_cpu(pid) ? cpu : (uint32_t)pid;

	return &tasks->buckets[(key + (key >> 7) + (key >> 17)) & (tasks->nr_buckets - 1)];
}

struct task_state *tasks_find(const struct tasks *tasks, int pid, unsigned int cpu)
{
	struct task_state *task = tasks->count ? *bucket_of(tasks, pid, cpu) : NULL;

	while (task && (task->task.pid != pid ||
			(is_per_cpu(pid) && (task->task.cpu != cpu || task->parked))))
		task = task->next;
	return task;
}

static struct task_state **home_of(const struct tasks *tasks, const struct task_state *task)
{
	if (task->parked)
		return &tasks->buckets[hash_pair((uintptr_t)task, 0) & (tasks->nr_buckets - 1)];
	return bucket_of(tasks, task->task.pid, task->task.cpu);
}

static void insert(struct tasks *tasks, struct task_state *task)
{
	struct task_state **bucket = home_of(tasks, task);

	task->next = *bucket;
	*bucket = task;
}

static void unlink_task(struct tasks *tasks, const struct task_state *task)
{
	struct task_state **link = home_of(tasks, task);

	while (*link != task)
		link = &(*link)->next;
	*link = task->next;
}

static int resize(struct tasks *tasks, size_t nr_buckets)
{
	struct task_state **buckets = calloc(nr_buckets, sizeof(*buckets));
	struct tasks old = *tasks;

	if (!buckets)
		return -ENOMEM;
	tasks->buckets = buckets;
	tasks->nr_buckets = nr_buckets;
	tasks_for_each(task, &old)
		insert(tasks, task);
	free(old.buckets);
	return 0;
}

struct task_state *tasks_add(struct tasks *tasks, int pid, unsigned int cpu)
{
	struct task_state *task;

	if (tasks->count >= TASKS_PER_BUCKET * tasks->nr_buckets &&
	    resize(tasks, max(2 * tasks->nr_buckets, (size_t)MIN_BUCKETS)))
		return NULL;
	task = pool_get(&tasks->pool, sizeof(*task));
	if (!task)
		return NULL;
	*task = (struct task_state){ .task = { .pid = pid, .cpu = cpu } };
	insert(tasks, task);
	tasks->count++;
	return task;
}

void tasks_identify(struct tasks *tasks, struct task_state *task, int pid, unsigned int cpu,
		    bool parked)
{
	unlink_task(tasks, task);
	task->task.pid = pid;
	task->task.cpu = cpu;
	task->parked = parked;
	insert(tasks, task);
}

void tasks_remove(struct tasks *tasks, struct task_state *task)
{
	unlink_task(tasks, task);
	pool_put(&tasks->pool, task);
	tasks->count--;
}

int tasks_shrink(struct tasks *tasks)
{
	if (tasks->nr_buckets > MIN_BUCKETS && tasks->count < MIN_BUCKETS)
		return resize(tasks, MIN_BUCKETS);
	return 0;
}

void tasks_clear(struct tasks *tasks)
{
	free(tasks->buckets);
	pool_clear(&tasks->pool);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "graph/build/tasks.h"

#include <errno.h>

#include "trace/limits.h"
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
	struct task_state **old = tasks->buckets, **buckets = calloc(nr_buckets, sizeof(*buckets));
	size_t nr_old = tasks->nr_buckets;

	if (!buckets)
		return -ENOMEM;
	tasks->buckets = buckets;
	tasks->nr_buckets = nr_buckets;
	for (size_t i = 0; i < nr_old; i++) {
		for (struct task_state *task = old[i], *next; task; task = next) {
			next = task->next;
			insert(tasks, task);
		}
	}
	free(old);
	return 0;
}

int tasks_add(struct tasks *tasks, int pid, unsigned int cpu, struct task_state **ret)
{
	struct task_state *task;

	if (tasks->count >= MAX_LIVE_TASKS)
		return -E2BIG;
	if (tasks->count >= TASKS_PER_BUCKET * tasks->nr_buckets &&
	    resize(tasks, max(2 * tasks->nr_buckets, (size_t)MIN_BUCKETS)))
		return -ENOMEM;
	task = pool_get(&tasks->pool, sizeof(*task));
	if (!task)
		return -ENOMEM;
	*task = (struct task_state){ .task = { .pid = pid, .cpu = cpu } };
	insert(tasks, task);
	tasks->count++;
	*ret = task;
	return 0;
}

void tasks_identify(struct tasks *tasks, struct task_state *task, int pid, unsigned int cpu)
{
	unlink_task(tasks, task);
	task->task.pid = pid;
	task->task.cpu = cpu;
	task->parked = false;
	insert(tasks, task);
}

void tasks_park(struct tasks *tasks, struct task_state *task)
{
	unlink_task(tasks, task);
	task->parked = true;
	insert(tasks, task);
}

void tasks_remove(struct tasks *tasks, struct task_state *task)
{
	unlink_task(tasks, task);
	pool_put(&tasks->pool, task);
	tasks->count--;
}

int tasks_for_each(struct tasks *tasks, int (*visit)(struct task_state *task, void *context),
		   void *context)
{
	for (size_t i = 0; i < tasks->nr_buckets; i++) {
		for (struct task_state *task = tasks->buckets[i], *next; task; task = next) {
			int err;

			next = task->next;
			err = visit(task, context);
			if (err)
				return err;
		}
	}
	/* Each loss visits all tasks, and should not pay for those that are long gone. */
	if (tasks->nr_buckets > MIN_BUCKETS && tasks->count < MIN_BUCKETS)
		return resize(tasks, MIN_BUCKETS);
	return 0;
}

void tasks_clear(struct tasks *tasks)
{
	free(tasks->buckets);
	pool_clear(&tasks->pool);
	*tasks = (struct tasks){};
}

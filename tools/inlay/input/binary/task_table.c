// SPDX-License-Identifier: GPL-2.0-only
#include "input/binary/task_table.h"

#include <stdlib.h>

struct traced_task *task_table_find(const struct task_table *table, int32_t pid, unsigned int cpu)
{
	return map_get(&table->tasks, pid, pid ? 0 : cpu);
}

struct traced_task *task_table_add(struct task_table *table, int32_t pid, unsigned int cpu)
{
	struct traced_task *task = table->free_tasks ?: arena_alloc(&table->arena, sizeof(*task));

	if (!task || map_put(&table->tasks, pid, pid ? 0 : cpu, task))
		return NULL;
	table->free_tasks = task->next_free;
	*task = (struct traced_task){ .pid = pid };
	return task;
}

void task_table_remove(struct task_table *table, struct traced_task *task)
{
	map_remove(&table->tasks, task->pid, 0);
	free(task->pending);
	*task = (struct traced_task){ .pid = PID_FREE, .next_free = table->free_tasks };
	table->free_tasks = task;
}

void task_table_clear(struct task_table *table)
{
	map_for_each(entry, &table->tasks)
		free(((struct traced_task *)entry->value)->pending);
	map_clear(&table->tasks);
	arena_clear(&table->arena);
	table->free_tasks = NULL;
}

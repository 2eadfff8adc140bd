// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/task_spool.h"

#include "graph/frame.h"
#include "util/containers/array.h"
#include "util/containers/map.h"
#include "util/io/file.h"
#include "util/log.h"
#include "util/text/escape.h"

/* What all tasks together may keep in memory. */
#define MAX_BUFFERED ((size_t)16 << 20)
#define SPOOL_NAME "a temporary file"

struct spilled_lines {
	uint64_t offset;
	size_t len;
};

struct spooled_task {
	struct spooled_task *next; /* that appeared after it */
	const char *comm;
	int pid;
	bool cut;
	struct writer recent; /* not yet in the file */
	struct spilled_lines *extents;
	size_t nr_extents, capacity;
};

struct task_spool {
	struct map by_pid;
	struct spooled_task *first, **end;
	size_t nr_buffered;
	int fd; /* -1 until it is needed */
	uint64_t file_size;
};

int task_spool_new(struct task_spool **ret)
{
	struct task_spool *spool = calloc(1, sizeof(*spool));

	if (!spool)
		return -ENOMEM;
	spool->end = &spool->first;
	spool->fd = -1;
	*ret = spool;
	return 0;
}

void task_spool_free(struct task_spool *spool)
{
	if (!spool)
		return;
	while (spool->first) {
		struct spooled_task *task = spool->first;

		spool->first = task->next;
		writer_clear(&task->recent);
		free(task->extents);
		free(task);
	}
	map_clear(&spool->by_pid);
	fd_release(&spool->fd);
	free(spool);
}

static int spill(struct task_spool *spool)
{
	if (spool->fd < 0)
		spool->fd = file_open_temporary();
	if (spool->fd < 0)
		return spool->fd;

	for (struct spooled_task *task = spool->first; task; task = task->next) {
		int err;

		if (!task->recent.len)
			continue;
		if (array_reserve(&task->extents, &task->capacity, task->nr_extents + 1))
			return -ENOMEM;
		err = file_write_all(spool->fd, task->recent.data, task->recent.len);
		if (err)
			return log_fail(err,
					"cannot write " SPOOL_NAME
					": %s\nset TMPDIR to a directory with more room",
					strerror(-err));
		task->extents[task->nr_extents++] = (struct spilled_lines){ spool->file_size,
									    task->recent.len };
		spool->file_size += task->recent.len;
		writer_clear(&task->recent);
	}
	spool->nr_buffered = 0;
	return 0;
}

static struct spooled_task *get_task(struct task_spool *spool, const struct ordered_line *line)
{
	unsigned int cpu = is_per_cpu(line->pid) ? line->cpu : 0;
	struct spooled_task *task = map_get(&spool->by_pid, (uint32_t)line->pid, cpu);

	if (task)
		return task;
	task = calloc(1, sizeof(*task));
	if (!task)
		return NULL;
	task->pid = line->pid;
	*spool->end = task;
	spool->end = &task->next;
	return map_put(&spool->by_pid, (uint32_t)line->pid, cpu, task) ? NULL : task;
}

int task_spool_add(struct task_spool *spool, const struct ordered_line *line, const char *text)
{
	struct spooled_task *task = get_task(spool, line);

	if (!task)
		return -ENOMEM;
	/* The line that tells of a loss is in no task's piece, so the gap needs a mark of its own. */
	if (task->cut && line->role != ROLE_CUT)
		writer_str(&task->recent, "...\n");
	task->cut = line->role == ROLE_CUT;
	if (task->cut)
		return 0;
	task->comm = line->comm;
	writer_bytes(&task->recent, text, line->len);
	spool->nr_buffered += line->len;
	if (task->recent.err)
		return task->recent.err;
	return spool->nr_buffered > MAX_BUFFERED ? spill(spool) : 0;
}

void task_title_print(struct writer *out, const char *comm, int pid)
{
	writer_str(out, "\n# task: ");
	escape_terminal(out, comm, strlen(comm));
	if (pid != PID_UNKNOWN)
		writer_printf(out, "-%d", pid);
	writer_char(out, '\n');
}

static int print_extent(const struct task_spool *spool, const struct spilled_lines *extent,
			struct writer *out)
{
	char *room = writer_reserve(out, extent->len);
	int err;

	if (!room)
		return out->err;
	err = file_read_at(spool->fd, room, extent->len, extent->offset);
	if (err)
		return log_fail(err, "cannot read " SPOOL_NAME ": %s", strerror(-err));
	out->len += extent->len;
	return 0;
}

int task_spool_print(struct task_spool *spool, struct writer *out)
{
	int err = 0;

	for (const struct spooled_task *task = spool->first; task && !err; task = task->next) {
		task_title_print(out, task->comm, task->pid);
		for (size_t i = 0; i < task->nr_extents && !err; i++)
			err = print_extent(spool, &task->extents[i], out);
		writer_bytes(out, task->recent.data, task->recent.len);
	}
	return err ? err : out->err;
}

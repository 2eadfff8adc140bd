// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/wakers.h"

#include "capture/target/tasks.h"
#include "trace/limits.h"
#include "util/io/file.h"

#define IN_INTERRUPT (COMMON_FLAG_HARDIRQ | COMMON_FLAG_SOFTIRQ | COMMON_FLAG_NMI)

static int find_new(struct idset *named, const struct page_format *format, const char *page,
		    struct idset *added)
{
	struct subbuf_cursor cursor = subbuf_open(&format->layout, page);

	while (subbuf_next(&cursor) == SUBBUF_RECORD) {
		uint32_t pid;

		if (record_at(&format->records, &cursor).kind != RECORD_WAKING ||
		    cursor.record[COMMON_FLAGS_OFFSET] & IN_INTERRUPT)
			continue;
		pid = load32(cursor.record + COMMON_PID_OFFSET, cursor.big_endian);
		if (pid && pid < MAX_LIVE_TASKS && !idset_has(named, pid) &&
		    (idset_add(named, pid) || idset_add(added, pid)))
			return -ENOMEM;
	}
	return 0;
}

/* The kernel keeps the name under which a task last made a record, as "PID NAME" lines. */
static int name_ended(const struct idset *ended, struct tracing *tracing, struct part_writer *part)
{
	char *text __cleanup(memory_release) = NULL;
	int err = 0;

	if (file_read_all(tracing_full_path(tracing, "saved_cmdlines").text, &text) < 0)
		return 0;
	for (char *rest = text, *line; !err && (line = strsep(&rest, "\n"));) {
		struct part_task task = { strtoul(line, &line, 10) };

		if (*line != ' ' || !idset_has(ended, task.pid))
			continue;
		snprintf(task.comm, sizeof(task.comm), "%s", line + 1);
		err = part_write_tasks(part, &task, 1);
	}
	return err;
}

int wakers_name(struct idset *named, const struct page_format *format, const char *pages,
		size_t len, struct tracing *tracing, struct spool *spool)
{
	struct idset added __cleanup(idset_clear) = {};
	int err = 0;

	for (size_t at = 0; !err && at < len; at += getpagesize())
		err = find_new(named, format, pages + at, &added);
	if (err || !added.size)
		return err;
	err = tasks_write(spool->part, &added);
	for (long pid = -1; (pid = idset_next(&added, pid + 1)) >= 0;) {
		if (task_is_alive(pid))
			idset_remove(&added, pid);
	}
	if (!err && idset_next(&added, 0) >= 0)
		err = name_ended(&added, tracing, spool->part);
	return spool_check(spool, err);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* Tasks as /proc shows them. */
#ifndef INLAY_CAPTURE_TARGET_TASKS_H
#define INLAY_CAPTURE_TARGET_TASKS_H

#include "format/part/chunks.h"
#include "util/containers/idset.h"
#include "util/io/writer.h"

/* False for a zombie, and true if it cannot be told. */
bool task_is_alive(pid_t tid);
/* Whether it has begun to exit, or is gone. */
bool task_is_exiting(pid_t tid);
/* Whether any of its threads is. */
bool process_is_alive(pid_t pid);
/* The process that @tid belongs to; @tid itself if it is gone. */
pid_t task_process(pid_t tid);
/* Adds the threads of the process that @pid belongs to; none if it is gone. Reports its errors. */
int tasks_add_threads(struct idset *tids, pid_t pid);
int tasks_add_all(struct idset *tids);
/* Adds the ID on each line of @list, which it cuts up. Returns 0 or -ENOMEM. */
int tasks_add_lines(struct idset *tids, char *list);
/* Writes the IDs on one line, and returns that as a string. NULL if out of memory. */
const char *tasks_format(struct writer *out, const struct idset *tids);
/* Writes the names and thread groups of those that still exist. */
int tasks_write(struct part_writer *part, const struct idset *tids);

#endif

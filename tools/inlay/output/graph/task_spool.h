/* SPDX-License-Identifier: GPL-2.0-only */
/* Collects lines by task in a temporary file, to print each task's in one piece. */
#ifndef INLAY_OUTPUT_GRAPH_TASK_SPOOL_H
#define INLAY_OUTPUT_GRAPH_TASK_SPOOL_H

#include "output/graph/reorder.h"

struct task_spool;

int task_spool_new(struct task_spool **ret);
void task_spool_free(struct task_spool *spool);
int task_spool_add(struct task_spool *spool, const struct ordered_line *line, const char *text);
/* Prints the tasks in the order they first appeared, each under its title. */
int task_spool_print(struct task_spool *spool, struct writer *out);

/* The line that tells a reader, and inlay itself, whose lines follow. */
void task_title_print(struct writer *out, const char *comm, int pid);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* How parts, agents and conclusions are put into words. Text from the kernel is escaped. */
#ifndef INLAY_OUTPUT_CATCH_WORDS_H
#define INLAY_OUTPUT_CATCH_WORDS_H

#include "analysis/waits/causes.h"
#include "util/io/writer.h"

/* "running", "blocked", "preempted", "irq" or "unknown". */
const char *part_state_name(enum part_state state);
/* "returned", "stuck" or "unfinished". */
const char *call_outcome_name(enum call_outcome outcome);

void write_escaped(struct writer *out, const char *text);
/* "db-94" */
void write_task_name(struct writer *out, const struct spike_task *task);
/* "fs/ext4/file.c:300" */
void write_position(struct writer *out, struct position position);
/* "blocked in inode_lock (fs/ext4/file.c:300)" */
void write_part_words(struct writer *out, const struct wait_part *part);
/* "held by backup-98"; or, without an agent, why there is none. False if there is nothing to say. */
bool write_agent_words(struct writer *out, const struct wait_part *part, const char *before);
/* One sentence. @line_break goes before each of its clauses that names another task. */
void write_conclusion(struct writer *out, const struct explained_spike *explanation,
		      const char *line_break);
void write_cause(struct writer *out, const struct spike_cause *cause);

#endif

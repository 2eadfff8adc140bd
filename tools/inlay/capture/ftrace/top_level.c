// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/top_level.h"

#include "capture/machine.h"
#include "util/log.h"

static int check_top_level(const struct ftrace *ftrace)
{
	bool has_bpf_messages;
	const char *use = conflicts_top_level_use(ftrace->tracing, &has_bpf_messages);
	int err = journal_error(ftrace->journal);

	if (err)
		return err;
	/* Not even --force helps here: that inlay would restore its settings under this one. */
	if (journal_held_value(ftrace->journal, "current_tracer"))
		return log_fail(-EBUSY, "another inlay is tracing, and this kernel has "
					"function_graph in one buffer only\nwait until it ends");
	if (!use && has_bpf_messages)
		log_warning(
			"discarding the unread messages of bpf_printk() in the top-level buffer");
	if (!use)
		return 0;
	if (ftrace->config->force) {
		log_warning("taking over the top-level buffer, although %s", use);
		return 0;
	}
	return log_fail(-EBUSY,
			"this kernel has function_graph only in the top-level buffer of %s, "
			"and %s\nsave what you need of it and clear it, or discard it with --force",
			tracing_directory(ftrace->tracing), use);
}

/* The file for all CPUs reads "X" when their sizes differ. */
static void save_buffer_sizes(struct ftrace *ftrace)
{
	if (!file_value_is(ftrace->tracing, "buffer_size_kb", "X")) {
		journal_save(ftrace->journal, "buffer_size_kb");
		return;
	}
	for (unsigned int cpu = 0; cpu < machine_nr_cpus(); cpu++) {
		struct tracing_path path = ftrace_cpu_path(ftrace, STREAM_GRAPH, cpu,
							   "buffer_size_kb");

		if (tracing_has(ftrace->tracing, path.text))
			journal_save(ftrace->journal, path.text);
	}
}

/* A tracer that could not be replaced is still its owner's, and must not be stopped later. */
static void replace_tracer(struct journal *journal)
{
	journal_save(journal, "current_tracer");
	if (journal_error(journal))
		return;
	journal_write(journal, "current_tracer", "nop");
	if (journal_error(journal))
		journal_forget(journal);
}

void top_level_take(struct ftrace *ftrace)
{
	struct journal *journal = ftrace->journal;

	journal_fail(journal, check_top_level(ftrace));
	journal_save(journal, "tracing_on");
	journal_write(journal, "tracing_on", "0");
	journal_clear_later(journal, "trace");
	replace_tracer(journal);
	journal_set(journal, "set_event", "");
	save_buffer_sizes(ftrace);
}

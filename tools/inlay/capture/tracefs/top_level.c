// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/top_level.h"

#include "capture/machine.h"
#include "capture/tracefs/file_value.h"
#include "util/log.h"

static int check_top_level(const struct setup *setup)
{
	bool has_bpf_messages;
	const char *use = conflicts_top_level_use(setup->tracing, &has_bpf_messages);
	int err = tracing_check(setup->tracing);

	if (err)
		return err;
	/* Not even --force helps here: that inlay would restore its settings under this one. */
	if (journal_is_held(setup->journal, "current_tracer"))
		return log_fail(-EBUSY, "another inlay is tracing, and this kernel has "
					"function_graph in one buffer only\nwait until it ends");
	if (!use && has_bpf_messages)
		log_warning(
			"discarding the unread messages of bpf_printk() in the top-level buffer");
	if (!use)
		return 0;
	if (setup->config->force) {
		log_warning("taking over the top-level buffer, although %s", use);
		return 0;
	}
	return log_fail(-EBUSY,
			"this kernel has function_graph only in the top-level buffer of %s, "
			"and %s\nsave what you need of it and clear it, or discard it with --force",
			tracing_directory(setup->tracing), use);
}

/* The file for all CPUs reads "X" when their sizes differ. */
static int save_buffer_sizes(struct setup *setup)
{
	int err = 0;

	if (!setting_is(setup->tracing, "buffer_size_kb", "X"))
		return journal_save(setup->journal, "buffer_size_kb");
	for (unsigned int cpu = 0; !err && cpu < machine_nr_cpus(); cpu++) {
		struct tracing_path path = tracing_path("per_cpu/cpu%u/buffer_size_kb", cpu);

		if (tracing_has(setup->tracing, path.text))
			err = journal_save(setup->journal, path.text);
	}
	return err;
}

/* A tracer that could not be replaced is still its owner's, and must not be stopped later. */
static int replace_tracer(struct journal *journal)
{
	int err = journal_save(journal, "current_tracer");

	if (err)
		return err;
	err = journal_write(journal, "current_tracer", "nop");
	if (err)
		journal_forget(journal);
	return err;
}

int top_level_take(struct setup *setup)
{
	struct journal *journal = setup->journal;
	int err = check_top_level(setup);

	err = err ?: journal_save(journal, "tracing_on");
	err = err ?: journal_write(journal, "tracing_on", "0");
	err = err ?: journal_clear_later(journal, "trace");
	err = err ?: replace_tracer(journal);
	err = err ?: journal_set(journal, "set_event", "");
	for (size_t i = 0; !err && setup_events[i]; i++) {
		struct tracing_path filter = tracing_path("events/%s/filter", setup_events[i]);

		if (tracing_has(setup->tracing, filter.text))
			err = journal_set(journal, filter.text, "0");
	}
	return err ?: save_buffer_sizes(setup);
}

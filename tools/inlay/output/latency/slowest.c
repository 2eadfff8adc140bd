// SPDX-License-Identifier: GPL-2.0-only
#include "output/latency/slowest.h"

#include "util/clock.h"
#include "util/text/escape.h"

static void write_title(struct writer *out, const struct call_tree *tree, unsigned int content)
{
	const struct frame *call = tree->call;
	unsigned long long total_ns = max(call->total_ns, 0);

	writer_printf(out, "%llu.%03llu us", total_ns / NSEC_PER_USEC, total_ns % NSEC_PER_USEC);
	if (content & TRACE_HAS_TIME)
		writer_printf(out, ", at %llu.%06llu", call->start_ns / NSEC_PER_SEC,
			      call->start_ns % NSEC_PER_SEC / NSEC_PER_USEC);
	if (content & TRACE_HAS_CPU)
		writer_printf(out, ", CPU %u", call->cpu);
	if (tree->task.pid != PID_UNKNOWN) {
		writer_str(out, ", task ");
		escape_terminal(out, tree->task.comm, strlen(tree->task.comm));
		writer_printf(out, "-%d", tree->task.pid);
	}
	writer_char(out, '\n');
}

int slowest_write(const struct graph_printer_config *config, const struct slowest *slowest)
{
	int err = 0;

	for (size_t i = 0; i < slowest->count && !err; i++) {
		writer_printf(config->out, "\n# slowest %zu of %zu: ", i + 1, slowest->count);
		write_title(config->out, slowest->calls[i].tree, config->info->content);
		err = graph_print_tree(config, slowest->calls[i].tree, NULL);
	}
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "output/latency/slowest.h"

#include "util/clock.h"
#include "util/text/escape.h"

static void write_title(struct writer *out, const struct slow_call *call, unsigned int content)
{
	unsigned long long total_ns = max(call->total_ns, 0);

	writer_printf(out, "%llu.%03llu us", total_ns / NSEC_PER_USEC, total_ns % NSEC_PER_USEC);
	if (content & TRACE_HAS_TIME)
		writer_printf(out, ", at %llu.%06llu", call->start_ns / NSEC_PER_SEC,
			      call->start_ns % NSEC_PER_SEC / NSEC_PER_USEC);
	if (content & TRACE_HAS_CPU)
		writer_printf(out, ", CPU %u", call->cpu);
	if (call->pid != PID_UNKNOWN) {
		writer_str(out, ", task ");
		escape_terminal(out, call->comm, strlen(call->comm));
		writer_printf(out, "-%d", call->pid);
	}
	writer_char(out, '\n');
}

void slowest_write(struct writer *out, const struct slowest *slowest, const struct trace_info *info)
{
	for (size_t i = 0; i < slowest->count; i++) {
		const struct slow_call *call = &slowest->calls[i];

		writer_printf(out, "\n# slowest %zu of %zu: ", i + 1, slowest->count);
		write_title(out, call, info->content);
		writer_bytes(out, call->graph, call->graph_len);
	}
}

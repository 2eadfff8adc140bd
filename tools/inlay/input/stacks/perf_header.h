/* SPDX-License-Identifier: GPL-2.0-only */
/* The line with which perf script starts a sample: "COMM PID [CPU] TIME: PERIOD EVENT: ...". */
#ifndef INLAY_INPUT_STACKS_PERF_HEADER_H
#define INLAY_INPUT_STACKS_PERF_HEADER_H

#include "input/scan.h"

/* Each field is there only if perf was asked for it. */
struct perf_header {
	struct slice comm, event;
	struct slice
		rest; /* a tracepoint's fields, or the frame of a sample without a call graph */
	uint64_t pid, tid, cpu, time_ns, period;
	bool has_pid, has_cpu, has_time, has_period;
};

/* False unless @text has a time or an event. Then it is all taken for the task and the CPU. */
bool perf_header_parse(struct slice text, struct perf_header *ret);
/* The frame in @header->rest, or an empty slice. */
struct slice perf_header_frame(const struct perf_header *header);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The records in a ring, as the kernel lays them out for inlay's events. */
#ifndef INLAY_CAPTURE_COUNTERS_PERF_RECORDS_H
#define INLAY_CAPTURE_COUNTERS_PERF_RECORDS_H

#include <linux/perf_event.h>
#include <stdint.h>

#define SAMPLE_FIELDS                                                                   \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

/* Where the kernel says pid and tid, the rest of inlay says tgid and pid. */

struct perf_sample {
	struct perf_event_header header;
	uint64_t id, ip;
	int32_t tgid, pid;
	uint64_t time_ns;
	uint32_t cpu, reserved;
	uint64_t period;
	uint64_t nr_addrs,
		addrs[]; /* the innermost first, with marks such as PERF_CONTEXT_KERNEL */
};

/* The end of every other record. */
struct perf_trailer {
	int32_t tgid, pid;
	uint64_t time_ns;
	uint32_t cpu, reserved;
	uint64_t id;
};

/* PERF_RECORD_FORK and PERF_RECORD_EXIT. */
struct perf_fork {
	struct perf_event_header header;
	int32_t tgid, parent_tgid, pid, parent_pid;
};

struct perf_comm {
	struct perf_event_header header;
	int32_t tgid, pid;
	char comm[];
};

struct perf_lost {
	struct perf_event_header header;
	uint64_t id, count;
};

static inline const struct perf_trailer *perf_record_trailer(const struct perf_event_header *header)
{
	return (const struct perf_trailer *)((const char *)header + header->size) - 1;
}

static inline uint64_t perf_record_time(const struct perf_event_header *header)
{
	if (header->type == PERF_RECORD_SAMPLE)
		return ((const struct perf_sample *)header)->time_ns;
	return perf_record_trailer(header)->time_ns;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of per_cpu/cpuN/stats. */
#ifndef INLAY_TRACE_CPU_STATS_H
#define INLAY_TRACE_CPU_STATS_H

#include <stdint.h>

#include "util/io/writer.h"

/* 0 if there is no line "@key: N". */
uint64_t cpu_stats_get(const char *stats, const char *key);
/* The records that the buffer had no room for. */
uint64_t cpu_stats_overflow(const char *stats);
/* Writes @stats as if @nr_skipped records, which were read and not wanted, had never been made. */
void cpu_stats_discount(struct writer *out, const char *stats, uint64_t nr_skipped);

#endif

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/counter_types.h"

#include <stddef.h>
#include <strings.h>

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define CACHE(cache, operation, result)                                                  \
	PERF_TYPE_HW_CACHE,                                                              \
		(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
		 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

const struct counter_type counter_types[] = {
	{ "cycles", HARDWARE(CPU_CYCLES), "cpu-cycles" },
	{ "instructions", HARDWARE(INSTRUCTIONS) },
	{ "cache-references", HARDWARE(CACHE_REFERENCES) },
	{ "cache-misses", HARDWARE(CACHE_MISSES) },
	{ "branches", HARDWARE(BRANCH_INSTRUCTIONS), "branch-instructions" },
	{ "branch-misses", HARDWARE(BRANCH_MISSES) },
	{ "bus-cycles", HARDWARE(BUS_CYCLES) },
	{ "stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND), "idle-cycles-frontend" },
	{ "stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND), "idle-cycles-backend" },
	{ "ref-cycles", HARDWARE(REF_CPU_CYCLES) },

	{ "L1-dcache-loads", CACHE(L1D, READ, ACCESS) },
	{ "L1-dcache-load-misses", CACHE(L1D, READ, MISS) },
	{ "L1-dcache-stores", CACHE(L1D, WRITE, ACCESS) },
	{ "L1-dcache-store-misses", CACHE(L1D, WRITE, MISS) },
	{ "L1-dcache-prefetches", CACHE(L1D, PREFETCH, ACCESS) },
	{ "L1-dcache-prefetch-misses", CACHE(L1D, PREFETCH, MISS) },
	{ "L1-icache-loads", CACHE(L1I, READ, ACCESS) },
	{ "L1-icache-load-misses", CACHE(L1I, READ, MISS) },
	{ "L1-icache-prefetches", CACHE(L1I, PREFETCH, ACCESS) },
	{ "L1-icache-prefetch-misses", CACHE(L1I, PREFETCH, MISS) },
	{ "LLC-loads", CACHE(LL, READ, ACCESS) },
	{ "LLC-load-misses", CACHE(LL, READ, MISS) },
	{ "LLC-stores", CACHE(LL, WRITE, ACCESS) },
	{ "LLC-store-misses", CACHE(LL, WRITE, MISS) },
	{ "LLC-prefetches", CACHE(LL, PREFETCH, ACCESS) },
	{ "LLC-prefetch-misses", CACHE(LL, PREFETCH, MISS) },
	{ "dTLB-loads", CACHE(DTLB, READ, ACCESS) },
	{ "dTLB-load-misses", CACHE(DTLB, READ, MISS) },
	{ "dTLB-stores", CACHE(DTLB, WRITE, ACCESS) },
	{ "dTLB-store-misses", CACHE(DTLB, WRITE, MISS) },
	{ "dTLB-prefetches", CACHE(DTLB, PREFETCH, ACCESS) },
	{ "dTLB-prefetch-misses", CACHE(DTLB, PREFETCH, MISS) },
	{ "iTLB-loads", CACHE(ITLB, READ, ACCESS) },
	{ "iTLB-load-misses", CACHE(ITLB, READ, MISS) },
	{ "branch-loads", CACHE(BPU, READ, ACCESS) },
	{ "branch-load-misses", CACHE(BPU, READ, MISS) },
	{ "node-loads", CACHE(NODE, READ, ACCESS) },
	{ "node-load-misses", CACHE(NODE, READ, MISS) },
	{ "node-stores", CACHE(NODE, WRITE, ACCESS) },
	{ "node-store-misses", CACHE(NODE, WRITE, MISS) },
	{ "node-prefetches", CACHE(NODE, PREFETCH, ACCESS) },
	{ "node-prefetch-misses", CACHE(NODE, PREFETCH, MISS) },

	{ "cpu-clock", SOFTWARE(CPU_CLOCK) },
	{ "task-clock", SOFTWARE(TASK_CLOCK) },
	{ "page-faults", SOFTWARE(PAGE_FAULTS), "faults" },
	{ "minor-faults", SOFTWARE(PAGE_FAULTS_MIN) },
	{ "major-faults", SOFTWARE(PAGE_FAULTS_MAJ) },
	{ "context-switches", SOFTWARE(CONTEXT_SWITCHES), "cs" },
	{ "cpu-migrations", SOFTWARE(CPU_MIGRATIONS), "migrations" },
	{ "alignment-faults", SOFTWARE(ALIGNMENT_FAULTS) },
	{ "emulation-faults", SOFTWARE(EMULATION_FAULTS) },
	{},
};

const struct counter_type *counter_type_find(const char *name)
{
	for (const struct counter_type *counter = counter_types; counter->name; counter++) {
		if (!strcasecmp(name, counter->name) ||
		    (counter->alias && !strcasecmp(name, counter->alias)))
			return counter;
	}
	return NULL;
}

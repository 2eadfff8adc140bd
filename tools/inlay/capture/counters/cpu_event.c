// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/cpu_event.h"

#include <errno.h>
#include <unistd.h>

#include "capture/counters/perf_event.h"

/* 0 unless the machine has several kinds of core. */
static uint64_t find_pmu_type(const struct pmus *pmus, unsigned int cpu)
{
	for (size_t i = 0; pmus->count > 1 && i < pmus->count; i++) {
		if (idset_has(&pmus->items[i].cpus, cpu))
			return pmus->items[i].type;
	}
	return 0;
}

int cpu_event_open(const struct pmus *pmus, const struct counter_type *counter,
		   struct perf_event_attr attr, pid_t pid, unsigned int cpu, unsigned long flags)
{
	uint64_t pmu_type = counter_is_hardware(counter) ? find_pmu_type(pmus, cpu) : 0;
	int fd;

	attr.size = sizeof(attr);
	attr.type = counter->type;
	attr.config = counter->config | pmu_type << PMU_TYPE_SHIFT;
	attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
	fd = perf_event_open(&attr, pid, cpu, flags);
	if (!pmu_type || (fd != -ENOENT && fd != -EINVAL))
		return fd;
	/* Older Arm drivers cannot be named in the config, but each takes its own CPUs' events. */
	attr.config = counter->config;
	return perf_event_open(&attr, pid, cpu, flags);
}

struct counter_reading cpu_event_read(int fd)
{
	struct counter_reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		return (struct counter_reading){};
	return reading;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Opens counters on machines with several kinds of core, whose system call is made up here. */
#include "capture/counters/cpu_event.h"

#include <errno.h>

#include "capture/counters/perf_event.h"
#include "support/tap.h"

#define BIG_TYPE 4
#define LITTLE_TYPE 10

static bool old_arm; /* an event cannot name its PMU */

/* CPUs 0 and 1 are big. In place of a file descriptor, it returns the config's lower half. */
int perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu, unsigned long flags)
{
	uint32_t type = attr->config >> PMU_TYPE_SHIFT;

	if (old_arm || attr->type == PERF_TYPE_SOFTWARE)
		return type ? -ENOENT : (int)attr->config;
	/* As on x86, where an event that names no PMU goes to that of the big cores. */
	if ((type ?: BIG_TYPE) != (cpu < 2 ? BIG_TYPE : LITTLE_TYPE))
		return -ENOENT;
	return (uint32_t)attr->config;
}

static int open_on(const struct pmus *pmus, const char *name, unsigned int cpu)
{
	return cpu_event_open(pmus, must((void *)counter_type_find(name)),
			      (struct perf_event_attr){}, ANY_TASK, cpu, 0);
}

int main(void)
{
	struct pmu kinds[] = { { BIG_TYPE }, { LITTLE_TYPE } };
	const struct pmus hybrid = { kinds, 2 };

	idset_parse(&kinds[0].cpus, "0-1", 4);
	idset_parse(&kinds[1].cpus, "2-3", 4);
	is_int(open_on(&hybrid, "instructions", 1), 1, "a big core counts");
	is_int(open_on(&hybrid, "instructions", 2), 1, "and so does a little one");
	is_int(open_on(&hybrid, "LLC-store-misses", 3), 0x10102, "also what its cache does");
	is_int(open_on(&hybrid, "faults", 3), 2, "a software counter names no PMU");
	old_arm = true;
	is_int(open_on(&hybrid, "instructions", 2), 1, "a PMU that cannot be named is reached too");
	ok(!counter_type_find("cycle"), "a name must be whole");

	idset_clear(&kinds[0].cpus);
	idset_clear(&kinds[1].cpus);
	return done_testing();
}

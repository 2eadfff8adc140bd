// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/counter.h"

#include <errno.h>
#include <string.h>

#include "capture/counters/counter_types.h"
#include "capture/counters/perf_event.h"
#include "util/compiler.h"
#include "util/containers/array.h"

/* Its events count on different CPUs, so a task runs at most one of them at a time. */
struct counter {
	int *fds;
	size_t count, capacity;
	bool partial; /* on some CPUs none of them counts */
};

static int parse_name(const char *name, struct perf_event_attr *attr)
{
	size_t len = strcspn(name, ":");
	const struct counter_type *type;
	char bare[32];

	snprintf(bare, sizeof(bare), "%.*s", (int)len, name);
	type = counter_type_find(bare);
	if (!type || (name[len] && strcmp(name + len, ":k") != 0))
		return -EINVAL;
	attr->type = type->type;
	attr->config = type->config;
	attr->exclude_user = name[len] != '\0';
	return 0;
}

static int add_event(struct counter *counter, struct perf_event_attr attr, pid_t pid, int cpu)
{
	int fd;

	if (array_reserve(&counter->fds, &counter->capacity, counter->count + 1))
		return -ENOMEM;
	fd = perf_event_open(&attr, pid, cpu, 0);
	if (fd < 0)
		return fd;
	counter->fds[counter->count++] = fd;
	return 0;
}

static int add_pmu(struct counter *counter, struct perf_event_attr attr, pid_t pid,
		   const struct pmu *pmu)
{
	struct perf_event_attr named = attr;
	int err;

	if (idset_next(&pmu->cpus, 0) < 0)
		return 0;
	named.config |= (uint64_t)pmu->type << PMU_TYPE_SHIFT;
	err = add_event(counter, named, pid, -1);
	if (err != -ENOENT && err != -EINVAL)
		return err;

	/* Older Arm drivers cannot be named in the config, but each takes its own CPUs' events. */
	for (long cpu = -1; (cpu = idset_next(&pmu->cpus, cpu + 1)) >= 0;) {
		err = add_event(counter, attr, pid, cpu);
		if (err)
			return err;
	}
	return 0;
}

DEFINE_RELEASE(counter_release, struct counter *, counter_free)

int counter_open(const char *name, const struct pmus *pmus, pid_t pid, struct counter **ret)
{
	struct counter *counter __cleanup(counter_release) = calloc(1, sizeof(*counter));
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.enable_on_exec = 1,
		.inherit = 1,
		.exclude_hv = 1,
	};
	int err = parse_name(name, &attr);

	if (err)
		return err;
	if (!counter)
		return -ENOMEM;
	counter->partial = attr.type != PERF_TYPE_SOFTWARE && pmus->partial;
	/* A hardware event that names no PMU goes to just one of them. */
	if (attr.type != PERF_TYPE_SOFTWARE && pmus->count > 1) {
		for (size_t i = 0; !err && i < pmus->count; i++)
			err = add_pmu(counter, attr, pid, &pmus->items[i]);
	} else {
		err = add_event(counter, attr, pid, -1);
	}
	if (err)
		return err;
	*ret = take(counter);
	return 0;
}

void counter_free(struct counter *counter)
{
	if (!counter)
		return;
	for (size_t i = 0; i < counter->count; i++)
		close(counter->fds[i]);
	free(counter->fds);
	free(counter);
}

/*
 * Each event is enabled for as long as the tasks run anywhere, and runs only while they are on its
 * CPUs. So only the time in which none of the events ran went uncounted.
 */
int counter_read(const struct counter *counter, uint64_t *ret)
{
	uint64_t sum = 0, enabled_ns = 0, running_ns = 0;

	for (size_t i = 0; i < counter->count; i++) {
		struct {
			uint64_t value, enabled_ns, running_ns;
		} event;
		ssize_t got = read(counter->fds[i], &event, sizeof(event));

		if (got != sizeof(event))
			return got < 0 ? -errno : -ENODATA;
		sum += event.value;
		enabled_ns = max(enabled_ns, event.enabled_ns);
		running_ns += event.running_ns;
	}
	/* One kind of core says nothing of what another would have counted. */
	if (!running_ns || (counter->partial && running_ns < enabled_ns))
		return -ENODATA;
	*ret = running_ns < enabled_ns ? (uint64_t)((double)sum * enabled_ns / running_ns) : sum;
	return 0;
}

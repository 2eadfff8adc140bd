// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/counter_plan.h"

#include <inttypes.h>
#include <limits.h>

#include "capture/counters/clock_rate.h"
#include "trace/limits.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/io/writer.h"
#include "util/log.h"
#include "util/text/suggest.h"

/* The kernel's timer for a clock runs no faster. */
#define MAX_SAMPLE_HZ 100000
#define LIST_WIDTH 80

/* LONG_MAX if it cannot be read. */
static long read_sysctl(const char *name)
{
	char *text __cleanup(memory_release) = NULL;
	char path[80];

	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	return file_read_all(path, &text) > 0 ? strtol(text, NULL, 10) : LONG_MAX;
}

static int try_open(const struct counter_plan *plan, const struct counter_type *counter,
		    unsigned int cpu)
{
	struct perf_event_attr attr = { .disabled = 1, .sample_period = 1000000 };
	int fd __cleanup(fd_release) = cpu_event_open(&plan->pmus, counter, attr,
						      plan->sampling.per_task ? 0 : ANY_TASK, cpu,
						      0);

	return min(fd, 0);
}

static bool is_denial(int err)
{
	return err == -EACCES || err == -EPERM;
}

static int explain_denial(int err, bool all_tasks)
{
	long paranoid = read_sysctl("perf_event_paranoid");
	int needed = all_tasks ? 0 : 1;

	if (paranoid <= needed || paranoid == LONG_MAX)
		return log_fail(err,
				"cannot sample: perf_event_open: %s\n"
				"run as root, and outside any container or sandbox that forbids it",
				strerror(-err));
	return log_fail(err,
			"cannot sample %s: kernel.perf_event_paranoid is %ld\n"
			"run as root, or first run: sysctl kernel.perf_event_paranoid=%d",
			all_tasks ? "every task" : "the kernel", paranoid, needed);
}

/*
 * A counter on each CPU is the better instrument, also for a single command. One that follows a
 * task starts a new period with each fork, and so never sees the start of a process. It also makes
 * each context switch dearer. But it needs fewer privileges.
 */
static int choose_scope(struct counter_plan *plan, bool all_tasks)
{
	const struct counter_type *clock = counter_type_find("cpu-clock");
	unsigned int cpu = idset_next(plan->cpus, 0);
	int err = try_open(plan, clock, cpu);

	if (is_denial(err) && !all_tasks) {
		plan->sampling.per_task = true;
		err = try_open(plan, clock, cpu);
	}
	if (is_denial(err))
		return explain_denial(err, all_tasks);
	if (err == -ENOSYS)
		return log_fail(err, "cannot sample: the kernel has no perf_event_open\n"
				     "build it with CONFIG_PERF_EVENTS");
	if (err)
		return log_fail(err, "cannot sample: perf_event_open: %s", strerror(-err));
	return 0;
}

static int choose_rate(struct counter_plan *plan, uint64_t hz)
{
	uint64_t limit = min(read_sysctl("perf_event_max_sample_rate"), MAX_SAMPLE_HZ);

	if (hz > limit)
		return log_fail(
			-EINVAL,
			"cannot take %" PRIu64 " samples a second: the limit is %" PRIu64 "\n%s",
			hz, limit,
			hz > MAX_SAMPLE_HZ ?
				"ask for fewer" :
				"ask for fewer, or raise kernel.perf_event_max_sample_rate");
	/* The kernel lowers its limit when samples take long. Near it, it would pause the counters. */
	plan->sampling.hz = hz ?: min(limit - limit / 4, (uint64_t)DEFAULT_SAMPLE_HZ);
	return 0;
}

/* The first of the plan's CPUs that cannot sample @counter, or -1. */
static long find_lacking_cpu(const struct counter_plan *plan, const struct counter_type *counter)
{
	long cpu = idset_next(plan->cpus, 0);

	while (cpu >= 0 && !try_open(plan, counter, cpu))
		cpu = idset_next(plan->cpus, cpu + 1);
	return cpu;
}

static void list_available(const struct counter_plan *plan)
{
	struct writer line __cleanup(writer_clear) = {};

	writer_str(&line, "this machine has:");
	for (const struct counter_type *counter = counter_types; counter->name; counter++) {
		if (find_lacking_cpu(plan, counter) >= 0)
			continue;
		if (line.len + strlen(counter->name) >= LIST_WIDTH) {
			log_error("%.*s", (int)line.len, line.data);
			line.len = 0;
			writer_char(&line, ' ');
		}
		writer_printf(&line, " %s", counter->name);
	}
	log_error("%.*s", (int)line.len, line.data);
}

static void explain_unknown(const char *name)
{
	struct suggestion suggestion = { name };

	for (const struct counter_type *counter = counter_types; counter->name; counter++)
		suggestion_offer(&suggestion, counter->name);
	if (suggestion.best)
		log_error("no counter is called '%s'; did you mean %s?", name, suggestion.best);
	else
		log_error("no counter is called '%s'", name);
}

static int find_counter(const struct counter_plan *plan, const char *name,
			const struct counter_type **ret)
{
	const struct counter_type *counter = counter_type_find(name);
	long cpu = counter ? find_lacking_cpu(plan, counter) : 0;

	*ret = counter;
	if (cpu < 0)
		return 0;
	if (!counter)
		explain_unknown(name);
	else if (cpu == idset_next(plan->cpus, 0))
		log_error("this machine cannot sample %s", name);
	else
		log_error("CPU %ld cannot sample %s; choose the CPUs that can with -C", cpu, name);
	list_available(plan);
	return -ENOENT;
}

static int add_counter(struct counter_plan *plan, const struct counter_type *counter)
{
	struct sampling *sampling = &plan->sampling;
	const char *name = intern(counter->name);

	if (!name)
		return -ENOMEM;
	if (sampling_find_counter(sampling, name) >= 0)
		return 0;
	if (sampling->nr_counters == MAX_COUNTERS)
		return log_fail(-E2BIG, "at most %d counters can be sampled at once, with %s",
				MAX_COUNTERS, sampling->counters[0].name);
	plan->types[sampling->nr_counters] = counter;
	sampling->counters[sampling->nr_counters++] = (struct sampled_counter){ name, 1 };
	return 0;
}

/* The first of @names that can measure time, or NULL. */
static const struct counter_type *find_timer(const struct strlist *names)
{
	for (size_t i = 0; i < names->count; i++) {
		const struct counter_type *counter = counter_type_find(names->items[i]);

		if (counter && (counter_is_clock(counter) || counter_is_cycles(counter)))
			return counter;
	}
	return NULL;
}

/* Of the architectures that are known here, only x86 has counters that interrupt by NMI. */
static bool interrupts_by_nmi(const struct counter_type *counter)
{
#if defined(__x86_64__) || defined(__i386__)
	return counter_is_hardware(counter);
#else
	return false;
#endif
}

static int add_timer(struct counter_plan *plan, const struct strlist *names)
{
	const struct counter_type *timer = find_timer(names) ?: counter_type_find("cycles");
	double ns_per_count = 0;

	/* Some hypervisors offer a counter of cycles that never moves. */
	if (counter_is_cycles(timer) && find_lacking_cpu(plan, timer) < 0)
		ns_per_count = clock_rate_probe(&plan->pmus);
	if (counter_is_cycles(timer) && ns_per_count <= 0)
		timer = counter_type_find("cpu-clock");
	plan->sampling.ns_per_count = counter_is_clock(timer) ? 1 : ns_per_count;
	plan->sampling.maskable = !interrupts_by_nmi(timer);
	return add_counter(plan, timer);
}

static int add_counters(struct counter_plan *plan, const struct strlist *names)
{
	int err = add_timer(plan, names);

	for (size_t i = 0; !err && i < names->count; i++) {
		const struct counter_type *counter;

		err = find_counter(plan, names->items[i], &counter);
		if (!err)
			err = add_counter(plan, counter);
	}
	return err;
}

int counter_plan_init(struct counter_plan *plan, const struct counter_request *request)
{
	static const struct strlist none;
	int err;

	*plan = (struct counter_plan){ .cpus = request->cpus, .cgroup = request->cgroup };
	plan->max_sites = min(read_sysctl("perf_event_max_stack"), MAX_STACK_DEPTH);
	err = choose_scope(plan, request->all_tasks);
	if (err)
		return err;
	err = pmus_read(&plan->pmus, "/sys");
	if (err)
		return log_fail(err, "cannot list the PMUs in /sys: %s", strerror(-err));
	err = choose_rate(plan, request->hz);
	if (err)
		return err;
	return add_counters(plan, request->names ?: &none);
}

void counter_plan_clear(struct counter_plan *plan)
{
	pmus_clear(&plan->pmus);
}

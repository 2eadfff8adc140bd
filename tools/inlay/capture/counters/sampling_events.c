// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/sampling_events.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "capture/counters/perf_records.h"
#include "util/clock.h"
#include "util/containers/map.h"
#include "util/log.h"
#include "util/text/units.h"

/* The events that take turns to sample time. Their periods lie this far around the one asked for. */
#define NR_TIMERS 4
#define PERIOD_SPREAD 0.1
#define MEAN_TURN_NS (10 * NSEC_PER_MSEC)
/* Changing turns interrupts every CPU. A turn lasts at least so many times as long as that takes. */
#define TURN_PER_CHANGE 100

/* The first is what kernel.perf_event_mlock_kb allows any user by default. */
#define USER_RING_SIZE (512 << 10)
#define ROOT_RING_SIZE (2 << 20)
#define MIN_RING_SIZE (16 << 10)
#define MAX_RING_SIZE (1 << 30)

/* The events on one CPU, for one task or for all. */
struct event_set {
	int tracker; /* counts nothing, but tells of tasks, and for how long any could be sampled */
	int timers[NR_TIMERS];
	int counters[MAX_COUNTERS]; /* the first is not used: the timers stand for it */
};

struct sampling_events {
	struct sampling_events_config config;
	struct event_set *sets;
	size_t nr_sets, sets_capacity;
	struct perf_ring *rings; /* by CPU */
	size_t rings_capacity;
	struct map types; /* by ID: an entry of the plan's types */

	unsigned short random[3];
	uint64_t periods[NR_TIMERS];
	uint64_t nr_turns, turn_end_ns;
	uint64_t start_running_ns; /* of the trackers */
};

DEFINE_RELEASE(sampling_events_release, struct sampling_events *, sampling_events_close)

#define for_each_set(set, events)                       \
	for (struct event_set * (set) = (events)->sets; \
	     (set) < (events)->sets + (events)->nr_sets; (set)++)

static double random_around(struct sampling_events *events, double mean, double spread)
{
	return mean * (1 + spread * (2 * erand48(events->random) - 1));
}

static void draw_periods(struct sampling_events *events)
{
	const struct sampling *sampling = &events->config.plan->sampling;
	double mean = NSEC_PER_SEC / sampling->ns_per_count / sampling->hz;
	uint64_t seed = hash_pair(clock_now_ns(), getpid());

	memcpy(events->random, &seed, sizeof(events->random));
	/* In pairs of a faster and a slower one, so that the mean rate is the one asked for. */
	for (int i = 0; i < NR_TIMERS; i += 2) {
		double speed = random_around(events, 1, PERIOD_SPREAD);

		events->periods[i] = mean / speed;
		events->periods[i + 1] = mean / (2 - speed);
	}
}

static size_t ring_size(uint64_t wanted)
{
	size_t size = MIN_RING_SIZE;

	if (!wanted)
		return geteuid() ? USER_RING_SIZE : ROOT_RING_SIZE;
	while (size < min(wanted, (uint64_t)MAX_RING_SIZE))
		size *= 2;
	return size;
}

/* The first event on a CPU gets the ring, and the others write to it. */
static int attach_ring(struct sampling_events *events, int fd, unsigned int cpu)
{
	size_t size = ring_size(events->config.buffer_size);
	struct perf_ring *ring = &events->rings[cpu];
	int err;

	if (ring->control) {
		if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
			return log_errno("cannot share the buffer of CPU %u", cpu);
		return 0;
	}
	err = ring_map(ring, fd, size, events->config.overwrite);
	if (err)
		return log_fail(err,
				"cannot get a buffer of %s for CPU %u: %s\n"
				"ask for less with -m, or raise kernel.perf_event_mlock_kb",
				format_size(size).text, cpu, strerror(-err));
	return 0;
}

/* Returns -ESRCH, unreported, if the task has ended. */
static int open_event(struct sampling_events *events, const struct counter_type *type,
		      struct perf_event_attr attr, pid_t pid, unsigned int cpu, int *fd)
{
	const struct counter_plan *plan = events->config.plan;

	attr.sample_type = SAMPLE_FIELDS;
	attr.sample_id_all = 1;
	attr.exclude_callchain_user = 1;
	attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	attr.write_backward = events->config.overwrite;
	attr.inherit = pid != ANY_TASK;
	/* Nobody waits for the ring, so the kernel need not wake anyone. */
	attr.watermark = 1;
	attr.wakeup_watermark = UINT32_MAX;

	if (plan->cgroup)
		*fd = cpu_event_open(&plan->pmus, type, attr, cgroup_directory_fd(plan->cgroup),
				     cpu, PERF_FLAG_PID_CGROUP);
	else
		*fd = cpu_event_open(&plan->pmus, type, attr, pid, cpu, 0);
	if (*fd >= 0)
		return attach_ring(events, *fd, cpu);
	if (*fd == -ESRCH)
		return -ESRCH;
	/* In cgroup2, the root hands that controller down only once it has been given any other. */
	if (plan->cgroup && *fd == -ENOENT)
		return log_fail(
			*fd,
			"cannot sample %s in that cgroup: it lacks the perf_event controller\n"
			"in a new cgroup2, first run at its top: echo +pids >cgroup.subtree_control",
			type->name);
	if (plan->cgroup && (*fd == -EBADF || *fd == -EINVAL))
		return log_fail(
			*fd,
			"cannot sample %s in that cgroup: %s\n"
			"it needs CONFIG_CGROUP_PERF, and the hierarchy that has the perf_event controller",
			type->name, strerror(-*fd));
	if (*fd == -EMFILE)
		return log_fail(*fd, "cannot sample so many tasks and CPUs: too many open files\n"
				     "raise ulimit -Hn, or choose fewer with -C or --tid");
	if (pid != ANY_TASK && (*fd == -EACCES || *fd == -EPERM))
		return log_fail(*fd, "cannot sample task %d: %s\nrun as its owner, or as root", pid,
				strerror(-*fd));
	return log_fail(*fd, "cannot sample %s on CPU %u: %s", type->name, cpu, strerror(-*fd));
}

static int open_counter(struct sampling_events *events, unsigned int counter,
			struct perf_event_attr attr, pid_t pid, unsigned int cpu, int *fd)
{
	const struct counter_type *const *type = &events->config.plan->types[counter];
	uint64_t id;
	int err;

	attr.disabled = 1;
	err = open_event(events, *type, attr, pid, cpu, fd);
	if (err)
		return err;
	if (ioctl(*fd, PERF_EVENT_IOC_ID, &id))
		return log_errno("cannot sample %s", (*type)->name);
	return map_put(&events->types, id, 0, (void *)type);
}

static int open_set(struct sampling_events *events, pid_t pid, unsigned int cpu)
{
	static const struct counter_type dummy = { "tasks", PERF_TYPE_SOFTWARE,
						   PERF_COUNT_SW_DUMMY };
	const struct sampling *sampling = &events->config.plan->sampling;
	const bool tracks = !events->config.overwrite;
	struct event_set *set;
	int err;

	if (array_reserve(&events->sets, &events->sets_capacity, events->nr_sets + 1) ||
	    array_reserve(&events->rings, &events->rings_capacity, cpu + 1))
		return -ENOMEM;
	set = memset(&events->sets[events->nr_sets++], -1, sizeof(*set));

	err = open_event(events, &dummy, (struct perf_event_attr){ .comm = tracks, .task = tracks },
			 pid, cpu, &set->tracker);
	for (int i = 0; !err && i < NR_TIMERS; i++)
		err = open_counter(events, 0,
				   (struct perf_event_attr){ .sample_period = events->periods[i] },
				   pid, cpu, &set->timers[i]);
	/* How fast these count is not known. The kernel keeps changing their periods to fit. */
	for (unsigned int i = 1; !err && i < sampling->nr_counters; i++)
		err = open_counter(events, i,
				   (struct perf_event_attr){ .freq = 1,
							     .sample_freq = sampling->hz },
				   pid, cpu, &set->counters[i]);
	return err;
}

static int open_on_cpus(struct sampling_events *events, pid_t pid)
{
	const struct idset *cpus = events->config.plan->cpus;

	for (long cpu = -1; (cpu = idset_next(cpus, cpu + 1)) >= 0;) {
		int err = open_set(events, pid, cpu);

		if (err)
			return err;
	}
	return 0;
}

static int open_for_tasks(struct sampling_events *events)
{
	bool any = false;

	for (long tid = -1; (tid = idset_next(events->config.tids, tid + 1)) >= 0;) {
		int err = open_on_cpus(events, tid);

		if (err && err != -ESRCH)
			return err;
		any |= !err;
	}
	return any ? 0 : log_fail(-ESRCH, "the tasks to sample have ended");
}

int sampling_events_open(const struct sampling_events_config *config, struct sampling_events **ret)
{
	struct sampling_events *events __cleanup(sampling_events_release) = calloc(1,
										   sizeof(*events));
	struct rlimit files;
	int err;

	if (!events)
		return -ENOMEM;
	events->config = *config;
	draw_periods(events);

	/* A large machine needs thousands. */
	getrlimit(RLIMIT_NOFILE, &files);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
	err = config->plan->sampling.per_task ? open_for_tasks(events) :
						open_on_cpus(events, ANY_TASK);
	if (!err)
		*ret = take(events);
	return err;
}

void sampling_events_close(struct sampling_events *events)
{
	if (!events)
		return;
	for (size_t cpu = 0; cpu < events->rings_capacity; cpu++)
		ring_unmap(&events->rings[cpu]);
	for_each_set(set, events) {
		fd_release(&set->tracker);
		for (int i = 0; i < NR_TIMERS; i++)
			fd_release(&set->timers[i]);
		for (int i = 0; i < MAX_COUNTERS; i++)
			fd_release(&set->counters[i]);
	}
	map_clear(&events->types);
	free(events->rings);
	free(events->sets);
	free(events);
}

struct perf_ring *sampling_events_ring(struct sampling_events *events, unsigned int cpu)
{
	return &events->rings[cpu];
}

int sampling_events_counter(const struct sampling_events *events, uint64_t id)
{
	const struct counter_type *const *type = map_get(&events->types, id, 0);

	return type ? (int)(type - events->config.plan->types) : -1;
}

/* This reaches the copies in the tasks that have inherited the event, as a new period would not. */
static void switch_event(int fd, bool on)
{
	if (fd >= 0)
		ioctl(fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void switch_all(struct sampling_events *events, bool on)
{
	for_each_set(set, events) {
		switch_event(set->timers[events->nr_turns % NR_TIMERS], on);
		for (int i = 1; i < MAX_COUNTERS; i++)
			switch_event(set->counters[i], on);
	}
}

static uint64_t tracked_ns(struct sampling_events *events)
{
	uint64_t sum = 0;

	for_each_set(set, events)
		sum += cpu_event_read(set->tracker).running_ns;
	return sum;
}

static void begin_turn(struct sampling_events *events, uint64_t change_start_ns)
{
	uint64_t now = clock_now_ns();
	double mean_ns = max((now - change_start_ns) * TURN_PER_CHANGE, MEAN_TURN_NS);

	events->turn_end_ns = now + (uint64_t)random_around(events, mean_ns, 0.5);
}

void sampling_events_start(struct sampling_events *events)
{
	events->start_running_ns = tracked_ns(events);
	switch_all(events, true);
	begin_turn(events, clock_now_ns());
}

/* An event that is switched off keeps what is left of its period, so no time goes uncounted. */
uint64_t sampling_events_rotate(struct sampling_events *events)
{
	unsigned int ending = events->nr_turns % NR_TIMERS, next = (ending + 1) % NR_TIMERS;
	/* A change leaves a moment with two clocks or with none. In turns, those cancel out. */
	bool overlaps = events->nr_turns % 2 && counter_is_clock(events->config.plan->types[0]);
	uint64_t now = clock_now_ns();

	if (now < events->turn_end_ns)
		return events->turn_end_ns;
	for_each_set(set, events) {
		switch_event(set->timers[overlaps ? next : ending], overlaps);
		switch_event(set->timers[overlaps ? ending : next], !overlaps);
	}
	events->nr_turns++;
	begin_turn(events, now);
	return events->turn_end_ns;
}

static void add_reading(struct counter_reading *sum, int fd)
{
	struct counter_reading reading = cpu_event_read(fd);

	sum->count += reading.count;
	sum->running_ns += reading.running_ns;
}

static struct counter_reading read_counter(struct sampling_events *events, unsigned int counter)
{
	struct counter_reading sum = {};

	for_each_set(set, events) {
		if (counter)
			add_reading(&sum, set->counters[counter]);
		for (int i = 0; !counter && i < NR_TIMERS; i++)
			add_reading(&sum, set->timers[i]);
	}
	return sum;
}

/*
 * Counters that do not all fit on the PMU take turns. Each is scaled by the trackers' time, and not
 * by the time for which it was enabled: for a task, that includes the time on other CPUs.
 */
struct counter_reading sampling_events_stop(struct sampling_events *events,
					    struct sampling *sampling)
{
	uint64_t whole_ns = tracked_ns(events) - events->start_running_ns;

	switch_all(events, false);
	for (unsigned int i = 0; i < sampling->nr_counters; i++) {
		uint64_t running_ns = read_counter(events, i).running_ns;

		if (!counter_is_hardware(events->config.plan->types[i]) || running_ns >= whole_ns)
			continue;
		if (running_ns)
			sampling->counters[i].scale = (double)whole_ns / running_ns;
		else
			log_warning("%s never got a place on the PMU, and has no samples\n"
				    "sample fewer counters, or stop what else uses them",
				    sampling->counters[i].name);
	}
	return read_counter(events, 0);
}

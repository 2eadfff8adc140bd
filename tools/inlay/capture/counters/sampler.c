// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/sampler.h"

#include <errno.h>

#include "capture/counters/clock_rate.h"
#include "capture/counters/comms.h"
#include "capture/counters/sampling_events.h"
#include "capture/counters/record_queue.h"
#include "capture/machine.h"
#include "capture/target/tasks.h"
#include "trace/limits.h"
#include "util/clock.h"
#include "util/io/file.h"

/* The rings are emptied at least this often. */
#define POLL_NS (20 * NSEC_PER_MSEC)
/* The kernel lifts a throttle at its next tick. One that ends later was off the CPU meanwhile. */
#define MAX_THROTTLE_NS (10 * NSEC_PER_MSEC)

struct sampler {
	struct sampler_config config;
	struct sampling sampling;
	struct sampling_events *events;
	struct record_queue queue;
	struct comms comms;
	pid_t own_tgid;
	bool running;

	int64_t start_busy_ns;
	uint64_t busy_count; /* of the first counter, in the samples of any task but the idle one */
	uint64_t throttled_at[MAX_CPUS];
	const struct site_ref *sites[MAX_STACK_DEPTH];
};

#define for_each_cpu(cpu, sampler) \
	for (long(cpu) = -1; ((cpu) = idset_next((sampler)->config.plan->cpus, (cpu) + 1)) >= 0;)

static int name_stack(struct sampler *sampler, const struct perf_sample *record,
		      struct stack_ref *ret)
{
	const uint64_t *addrs = record->addrs, *end = addrs + record->nr_addrs;
	unsigned int count = 0;

	if (addrs < end && *addrs == PERF_CONTEXT_KERNEL)
		addrs++;
	/* The kernel gives no stack when its buffers for that are taken, as in a nested interrupt. */
	ret->truncated = addrs == end || end - addrs >= sampler->config.plan->max_sites;
	if (addrs == end) {
		addrs = &record->ip;
		end = addrs + 1;
	}
	for (; addrs < end && count < MAX_STACK_DEPTH; addrs++) {
		sampler->sites[count] = live_symbols_site(sampler->config.symbols, *addrs,
							  record->time_ns);
		if (!sampler->sites[count++])
			return -ENOMEM;
	}
	ret->sites = sampler->sites;
	ret->nr_sites = count;
	return 0;
}

static enum sample_type type_of(const struct perf_event_header *header)
{
	switch (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_USER:
		return SAMPLE_USER;
	case PERF_RECORD_MISC_GUEST_KERNEL:
	case PERF_RECORD_MISC_GUEST_USER:
		return SAMPLE_GUEST;
	default:
		return SAMPLE_KERNEL;
	}
}

/* The scheduler's counters give a place in the function that counts, and interrupt nothing. */
static bool interrupts(const struct counter_type *type)
{
	return counter_is_hardware(type) || (type->config != PERF_COUNT_SW_CONTEXT_SWITCHES &&
					     type->config != PERF_COUNT_SW_CPU_MIGRATIONS);
}

static bool is_wanted(const struct sampler *sampler, int32_t pid, int32_t tgid)
{
	return tgid != sampler->own_tgid && task_set_has(sampler->config.tasks, pid, tgid);
}

static int take_sample(struct sampler *sampler, const struct perf_sample *record)
{
	int counter = sampling_events_counter(sampler->events, record->id);
	struct sample sample = {
		.type = type_of(&record->header),
		.counter = counter,
		.period = record->period,
		.time_ns = record->time_ns,
		.cpu = record->cpu,
		.pid = record->pid,
		.tgid = record->tgid,
	};

	if (counter == 0 && record->pid)
		sampler->busy_count += record->period;
	if (counter < 0 || !is_wanted(sampler, record->pid, record->tgid))
		return 0;
	sample.comm = comms_get(&sampler->comms, record->pid);
	if (!sample.comm)
		return -ENOMEM;
	if (sample.type == SAMPLE_KERNEL) {
		int err = name_stack(sampler, record, &sample.stack);

		if (err)
			return err;
		sample.stack.interrupted = interrupts(sampler->config.plan->types[counter]);
	}
	return sampler->config.visit(&sample, sampler->config.context);
}

static int take_fork(struct sampler *sampler, const struct perf_fork *record)
{
	struct sample fork = {
		.type = SAMPLE_FORK,
		.time_ns = perf_record_time(&record->header),
		.pid = record->pid,
		.tgid = record->tgid,
		.parent_pid = record->parent_pid,
		.parent_tgid = record->parent_tgid,
	};
	int err = task_set_follow(sampler->config.tasks, &fork);

	if (err || !is_wanted(sampler, fork.pid, fork.tgid))
		return err;
	fork.comm = comms_get(&sampler->comms, fork.parent_pid);
	if (!fork.comm || comms_set(&sampler->comms, fork.pid, fork.comm))
		return -ENOMEM;
	return sampler->config.visit(&fork, sampler->config.context);
}

static int take_comm(struct sampler *sampler, const struct perf_comm *record)
{
	if (!is_wanted(sampler, record->pid, record->tgid))
		return 0;
	return comms_set(&sampler->comms, record->pid, record->comm);
}

static void take_exit(struct sampler *sampler, const struct perf_fork *record)
{
	if (is_wanted(sampler, record->pid, record->tgid))
		comms_exit(&sampler->comms, record->pid);
}

static void take_throttle(struct sampler *sampler, const struct perf_event_header *record)
{
	const struct perf_trailer *trailer = perf_record_trailer(record);
	uint64_t *since_ns = &sampler->throttled_at[trailer->cpu];

	if (record->type == PERF_RECORD_THROTTLE) {
		sampler->sampling.nr_throttles++;
		*since_ns = trailer->time_ns;
	} else if (*since_ns) {
		sampler->sampling.throttled_ns += min(trailer->time_ns - *since_ns,
						      MAX_THROTTLE_NS);
		*since_ns = 0;
	}
}

static int take_record(const struct perf_event_header *record, void *context)
{
	struct sampler *sampler = context;

	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		return take_sample(sampler, (const struct perf_sample *)record);
	case PERF_RECORD_FORK:
		return take_fork(sampler, (const struct perf_fork *)record);
	case PERF_RECORD_COMM:
		return take_comm(sampler, (const struct perf_comm *)record);
	case PERF_RECORD_EXIT:
		take_exit(sampler, (const struct perf_fork *)record);
		return 0;
	case PERF_RECORD_LOST:
		sampler->sampling.nr_lost += ((const struct perf_lost *)record)->count;
		return 0;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		take_throttle(sampler, record);
		return 0;
	default:
		return 0;
	}
}

static int list_tasks(const struct task_set *tasks, struct idset *tids)
{
	int err = 0;

	if (tasks->everything)
		return tasks_add_all(tids);
	for (long pid = -1; !err && (pid = idset_next(&tasks->processes, pid + 1)) >= 0;)
		err = tasks_add_threads(tids, pid);
	for (long tid = -1; !err && (tid = idset_next(&tasks->threads, tid + 1)) >= 0;)
		err = idset_add(tids, tid);
	return err;
}

static int open_events(struct sampler *sampler)
{
	const struct sampler_config *config = &sampler->config;
	struct idset tids __cleanup(idset_clear) = {};
	int err = list_tasks(config->tasks, &tids);

	if (err)
		return err;
	err = sampling_events_open(&(struct sampling_events_config){ config->plan, &tids,
								     config->buffer_size,
								     config->overwrite },
				   &sampler->events);
	if (err)
		return err;
	/* By the time its samples are read, a task may be gone. */
	for (long tid = -1; (tid = idset_next(&tids, tid + 1)) >= 0;) {
		if (!comms_get(&sampler->comms, tid))
			return -ENOMEM;
	}
	return 0;
}

int sampler_new(const struct sampler_config *config, struct sampler **ret)
{
	struct sampler *sampler __cleanup(sampler_release) = calloc(1, sizeof(*sampler));
	int err;

	if (!sampler)
		return -ENOMEM;
	sampler->config = *config;
	sampler->sampling = config->plan->sampling;
	sampler->own_tgid = getpid();
	err = open_events(sampler);
	if (err)
		return err;
	*ret = take(sampler);
	return 0;
}

void sampler_free(struct sampler *sampler)
{
	if (!sampler)
		return;
	sampling_events_close(sampler->events);
	record_queue_clear(&sampler->queue);
	comms_clear(&sampler->comms);
	free(sampler);
}

static int64_t read_busy_ns(const struct sampler *sampler)
{
	char *stat __cleanup(memory_release) = NULL;

	if (!counter_is_cycles(sampler->config.plan->types[0]) ||
	    file_read_all("/proc/stat", &stat) <= 0)
		return 0;
	return clock_rate_busy_ns(stat, sampler->config.plan->cpus, clock_now_ns());
}

void sampler_start(struct sampler *sampler)
{
	sampler->start_busy_ns = read_busy_ns(sampler);
	sampler->running = true;
	sampling_events_start(sampler->events);
}

/*
 * A task's fork is in its ring before the task runs. So if @until_ns has passed before the first
 * ring is read, no sample is handed over ahead of its task's fork.
 */
static int drain(struct sampler *sampler, uint64_t until_ns)
{
	if (sampler->config.overwrite)
		return 0;
	for_each_cpu(cpu, sampler)
		ring_drain(sampling_events_ring(sampler->events, cpu), &sampler->queue.bytes);
	return record_queue_flush(&sampler->queue, until_ns, take_record, sampler);
}

int sampler_poll(struct sampler *sampler, uint64_t *due_ns)
{
	*due_ns = clock_now_ns() + POLL_NS;
	if (sampler->running)
		*due_ns = min(*due_ns, sampling_events_rotate(sampler->events));
	return drain(sampler, machine_trace_time());
}

/* Queues those of @copy's samples that lie between two times. Returns the time of its oldest. */
static uint64_t queue_between(struct sampler *sampler, const struct writer *copy, uint64_t from_ns,
			      uint64_t to_ns)
{
	const struct perf_event_header *record;
	uint64_t time_ns = 0;

	for (size_t at = 0; at < copy->len; at += record->size) {
		record = (const void *)(copy->data + at);
		if (!record->size || record->size > copy->len - at)
			break;
		time_ns = perf_record_time(record);
		if (record->type == PERF_RECORD_SAMPLE && time_ns >= from_ns && time_ns <= to_ns)
			writer_bytes(&sampler->queue.bytes, record, record->size);
	}
	return time_ns;
}

int sampler_snapshot(struct sampler *sampler, uint64_t from_ns, uint64_t to_ns,
		     uint64_t *whole_from_ns)
{
	struct writer copy __cleanup(writer_clear) = {};

	*whole_from_ns = from_ns;
	for_each_cpu(cpu, sampler) {
		bool wrapped = ring_copy_newest(sampling_events_ring(sampler->events, cpu), &copy);
		uint64_t oldest_ns;

		if (copy.err)
			return copy.err;
		oldest_ns = queue_between(sampler, &copy, from_ns, to_ns);
		if (wrapped)
			*whole_from_ns = max(*whole_from_ns, oldest_ns);
		copy.len = 0;
	}
	return record_queue_flush(&sampler->queue, UINT64_MAX, take_record, sampler);
}

static void measure_clock_rate(struct sampler *sampler, struct counter_reading cycles,
			       int64_t busy_ns)
{
	struct sampling *sampling = &sampler->sampling;
	unsigned int nr_cpus = 0;

	for_each_cpu(cpu, sampler)
		nr_cpus++;
	/* A task's counter runs only while the task does. That of a CPU also runs while it idles. */
	if (sampling->per_task && cycles.count)
		sampling->ns_per_count = (double)cycles.running_ns / cycles.count;
	else if (!sampling->nr_lost && !sampling->nr_throttles)
		sampling->ns_per_count =
			clock_rate_correct(sampling->ns_per_count,
					   sampler->busy_count * sampling->counters[0].scale,
					   busy_ns, nr_cpus);
}

int sampler_stop(struct sampler *sampler)
{
	struct counter_reading reading;
	int64_t busy_ns;
	int err;

	if (!sampler->running)
		return 0;
	sampler->running = false;
	reading = sampling_events_stop(sampler->events, &sampler->sampling);
	busy_ns = read_busy_ns(sampler) - sampler->start_busy_ns;
	err = drain(sampler, UINT64_MAX);
	if (!err && counter_is_cycles(sampler->config.plan->types[0]) && !sampler->config.overwrite)
		measure_clock_rate(sampler, reading, busy_ns);
	return err;
}

const struct sampling *sampler_sampling(const struct sampler *sampler)
{
	return &sampler->sampling;
}

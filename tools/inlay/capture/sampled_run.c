// SPDX-License-Identifier: GPL-2.0-only
#include "capture/sampled_run.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

#include "capture/capture.h"
#include "capture/counters/live_symbols.h"
#include "capture/counters/sampler.h"
#include "capture/machine.h"
#include "capture/recorder/metadata.h"
#include "capture/recorder/sample_spool.h"
#include "capture/target/target.h"
#include "capture/target/tasks.h"
#include "capture/target/untraced.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

#define NEVER UINT64_MAX
/* How often the tasks of -p, and the CPUs, are looked at. */
#define WATCH_NS (100 * NSEC_PER_MSEC)

struct sampled_run {
	struct capture_config config;
	struct target target;
	struct counter_plan plan;
	char *program; /* the workload's file */
	struct trace_info info; /* of the kernel and the run */
	struct live_symbols *symbols;
	bool started;
};

/* What lasts for one call of sampled_run_record(). */
struct sampling_state {
	struct sampled_run *run;
	struct sample_spool out;
	struct workload *workload;
	struct untraced_meter *meter;
	struct task_set tasks;
	struct sampler *sampler;
	uint64_t start_ns, on_ns, off_ns, watch_ns; /* NEVER if not, or done */
	bool tasks_have_ended;
};

/* Without the address of _stext, debug info cannot tell what an address is either. */
static int check_addresses(const struct sampled_run *run)
{
	if (run->info.stext)
		return 0;
	return log_fail(-EACCES,
			"cannot name what is sampled: /proc/kallsyms hides the kernel's addresses\n"
			"first run: sysctl kernel.kptr_restrict=%d",
			geteuid() ? 0 : 1);
}

static int describe_kernel(struct sampled_run *run)
{
	struct symbols *unused __cleanup(symbols_release) = NULL;
	const struct capture_config *config = &run->config;
	int err = machine_identify(&run->info);

	if (err)
		return err;
	run->info.content = TRACE_SAMPLES_ONLY;
	if (machine_describe(&run->info) || metadata_describe_run(config, &run->info) ||
	    live_symbols_new(&run->info, &run->symbols))
		return -ENOMEM;
	err = check_addresses(run);
	if (err || !config->debuginfo)
		return err;
	/* A wrong -k is refused before the workload has run. */
	return capture_open_symbols(config->debuginfo, config->debuginfod, &run->info, &unused);
}

int sampled_run_new(const struct capture_config *config, struct sampled_run **ret)
{
	struct sampled_run *run __cleanup(sampled_run_release) = calloc(1, sizeof(*run));
	struct counter_request request = { config->counters, config->sample_hz };
	int err;

	if (!run)
		return -ENOMEM;
	run->config = *config;
	err = target_init(&run->target, &run->config);
	if (!err && config->workload)
		err = workload_find(config->workload[0], &run->program);
	if (err)
		return err;

	request.cpus = &run->target.cpus;
	request.all_tasks = run->target.kind == TARGET_ALL || run->target.cgroup;
	request.cgroup = run->target.cgroup;
	err = counter_plan_init(&run->plan, &request);
	if (err)
		return err;
	err = describe_kernel(run);
	if (err)
		return err;
	*ret = take(run);
	return 0;
}

void sampled_run_free(struct sampled_run *run)
{
	if (!run)
		return;
	live_symbols_free(run->symbols);
	trace_info_clear(&run->info);
	free(run->program);
	counter_plan_clear(&run->plan);
	target_clear(&run->target);
	free(run);
}

static int choose_tasks(struct sampling_state *state)
{
	const struct target *target = &state->run->target;
	struct task_set *tasks = &state->tasks;
	const struct idset *pids = &target->selection->pids;
	int err = task_set_init(tasks, target->selection);

	/* The kernel itself picks the samples of a cgroup. */
	tasks->everything = target->kind == TARGET_ALL || target->cgroup;
	tasks->inherit = target->follow_forks;
	if (!err && target->kind == TARGET_WORKLOAD)
		return idset_add(&tasks->processes, workload_pid(state->workload));
	/* -p may name a process by any of its threads. */
	for (long pid = -1; !err && (pid = idset_next(pids, pid + 1)) >= 0;)
		err = idset_add(&tasks->processes, task_process(pid));
	return err;
}

static int prepare(struct sampling_state *state)
{
	struct sampled_run *run = state->run;
	const struct sampler_config config = {
		.plan = &run->plan,
		.tasks = &state->tasks,
		.buffer_size = run->config.buffer_size,
		.symbols = run->symbols,
		.visit = sample_spool_add,
		.context = &state->out,
	};
	int err = sample_spool_start(&state->out, &run->info, &run->plan.sampling,
				     run->config.max_size);

	if (!err && run->config.workload)
		err = workload_spawn(run->program, run->config.workload, run->config.keep_stdout,
				     &state->workload);
	if (err)
		return err;
	err = choose_tasks(state);
	if (err)
		return err;
	return sampler_new(&config, &state->sampler);
}

static void switch_on(struct sampling_state *state)
{
	uint64_t duration_ns = state->run->config.duration_ns;

	sampler_start(state->sampler);
	state->on_ns = NEVER;
	state->off_ns = duration_ns ? clock_now_ns() + duration_ns : NEVER;
}

static int start(struct sampling_state *state, bool measure)
{
	uint64_t delay_ms = state->run->config.selection->delay_ms;

	state->start_ns = clock_now_ns();
	state->on_ns = state->start_ns + delay_ms * NSEC_PER_MSEC;
	state->off_ns = NEVER;
	if (measure && untraced_meter_new(state->workload, &state->meter))
		return -ENOMEM;
	if (!delay_ms)
		switch_on(state);
	return state->workload && !signals_caught() ? workload_run(state->workload, NULL) : 0;
}

static bool any_lives(const struct idset *ids, bool processes)
{
	for (long id = -1; (id = idset_next(ids, id + 1)) >= 0;) {
		if (processes ? process_is_alive(id) : task_is_alive(id))
			return true;
	}
	return false;
}

static int watch(struct sampling_state *state, uint64_t now)
{
	const struct cgroup *cgroup = state->run->target.cgroup;
	const struct task_set *tasks = &state->tasks;

	if (now < state->watch_ns)
		return 0;
	state->watch_ns = now + WATCH_NS;
	state->tasks_have_ended = !state->workload && !tasks->everything &&
				  !any_lives(&tasks->processes, true) &&
				  !any_lives(&tasks->threads, false);
	state->tasks_have_ended |= cgroup && cgroup_is_removed(cgroup);
	log_progress("sampling: %.0f s, %s; Ctrl-C ends it",
		     (double)(now - state->start_ns) / NSEC_PER_SEC,
		     format_size(part_writer_size(state->out.spool.part)).text);
	return sample_spool_flush(&state->out);
}

static bool has_ended(const struct sampling_state *state, enum capture_end *end)
{
	if (state->out.spool.disk_full)
		*end = CAPTURE_DISK_FULL;
	else if (state->out.spool.at_max_size)
		*end = CAPTURE_MAX_SIZE;
	else if (signals_caught())
		*end = CAPTURE_STOPPED;
	else if (state->workload ? workload_has_ended(state->workload) : state->tasks_have_ended)
		*end = CAPTURE_COMPLETE;
	else if (clock_now_ns() >= state->off_ns)
		*end = CAPTURE_DURATION;
	else
		return false;
	return true;
}

static int keep_up(struct sampling_state *state)
{
	struct pollfd end = { state->workload ? workload_event_fd(state->workload) : -1, POLLIN };
	uint64_t due_ns, now = clock_now_ns();
	int err;

	if (now >= state->on_ns)
		switch_on(state);
	err = sampler_poll(state->sampler, &due_ns);
	if (err)
		return err;
	err = watch(state, now);
	if (err)
		return err;

	due_ns = min(due_ns, min(state->on_ns, state->off_ns));
	now = clock_now_ns();
	ppoll(&end, 1, &(struct timespec){ .tv_nsec = due_ns - min(due_ns, now) }, NULL);
	return 0;
}

/* The buffers must be emptied also while real-time tasks, or very many, keep the CPUs busy. */
static int sample_to_end(struct sampling_state *state, bool measure, enum capture_end *end)
{
	int err, policy = sched_getscheduler(0);
	struct sched_param before = {};

	sched_getparam(0, &before);
	if (!before.sched_priority)
		sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	err = start(state, measure);
	state->run->started = !err;
	while (!err && !has_ended(state, end))
		err = keep_up(state);
	sched_setscheduler(0, policy, &before);
	log_progress_end();
	return err;
}

static int finish_sampling(struct sampling_state *state, enum capture_end *end)
{
	int err = sampler_stop(state->sampler);

	if (state->on_ns != NEVER)
		log_warning("the run ended before the delay of -D did: nothing was sampled");
	if (err)
		return err;
	err = sample_spool_flush(&state->out);
	if (err)
		return err;
	/* The last samples may be the ones that do not fit. */
	if (spool_is_closed(&state->out.spool))
		has_ended(state, end);
	return target_watch_cpus(&state->run->target);
}

/* Sets the exit status. A workload that will not end is left running. */
static int end_workload(struct sampling_state *state, struct trace_info *untraced,
			struct capture_result *result)
{
	struct workload *workload = state->workload;
	int err = 0;

	if (state->meter && workload_has_ended(workload)) {
		result->exit_status = untraced_meter_finish(state->meter, untraced);
		err = min(result->exit_status, 0);
	} else {
		workload_terminate(workload);
		result->exit_status = workload_reap(workload);
	}
	if (workload_has_ended(workload))
		workload_free(workload);
	return err;
}

static int record(struct sampling_state *state, struct trace_info *untraced,
		  struct capture_result *result)
{
	int err = prepare(state);

	if (!err)
		err = sample_to_end(state, untraced && state->workload, &result->end);
	if (state->meter)
		untraced_meter_stop_clock(state->meter);
	if (!err)
		err = finish_sampling(state, &result->end);
	if (state->workload) {
		int end_err = end_workload(state, untraced, result);

		err = err ? err : end_err;
	}
	if (err)
		return err;
	return sample_spool_finish(&state->out, &state->run->info, sampler_sampling(state->sampler),
				   &state->run->config, result);
}

int sampled_run_record(struct sampled_run *run, int fd, const char *name,
		       struct trace_info *untraced, struct capture_result *result)
{
	struct sampling_state state = { run, .out.spool = { .fd = fd, .name = name } };
	struct rlimit files;
	int err;

	signals_catch();
	/* If this is ignored, no child leaves an exit status. */
	signal(SIGCHLD, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_NOFILE, &files);

	run->started = false;
	*result = (struct capture_result){ .exit_status = -1 };
	err = record(&state, untraced, result);

	sampler_free(state.sampler);
	/* The sampler has raised the limit, which the next run's workload must not inherit. */
	setrlimit(RLIMIT_NOFILE, &files);
	untraced_meter_free(state.meter);
	task_set_clear(&state.tasks);
	sample_spool_clear(&state.out);
	if (!err)
		capture_explain_end(&run->config, result, "sampling", name);
	return err;
}

bool sampled_run_has_started(const struct sampled_run *run)
{
	return run->started;
}

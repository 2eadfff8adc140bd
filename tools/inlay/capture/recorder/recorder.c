// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/recorder.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "capture/machine.h"
#include "capture/recorder/metadata.h"
#include "capture/recorder/readers.h"
#include "capture/recorder/relay.h"
#include "capture/target/tasks.h"
#include "capture/target/workload.h"
#include "capture/tracefs/calibrate.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/signals.h"

#define NEVER UINT64_MAX

struct recorder {
	struct plan *plan;
	struct recorder_status *status;
	int socket;
	int workload_event;
	struct workload *workload;
	struct relay *relay;

	struct setup setup;
	struct side side;
	struct names names;
	struct spool spool;
	struct page_format *format;
	struct readers *readers;

	_Atomic uint64_t exec_time; /* records before it are of inlay, not of the workload */
	uint64_t on_time, off_time; /* when to switch tracing; NEVER if not, or done */
};

static void publish(struct recorder *recorder)
{
	if (recorder->spool.part)
		recorder->status->size = part_writer_size(recorder->spool.part);
	send(recorder->socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static bool is_told_to_stop(const struct recorder *recorder)
{
	return signals_caught() || poll(&(struct pollfd){ recorder->socket, POLLIN }, 1, 0) > 0;
}

static int spawn_workload(struct recorder *recorder)
{
	const struct capture_config *config = &recorder->plan->config;

	if (!config->workload)
		return 0;
	recorder->workload_event = eventfd(0, EFD_CLOEXEC);
	if (recorder->workload_event < 0)
		return log_errno("cannot run %s", recorder->plan->program);
	return workload_spawn(recorder->plan->program, config->workload, config->keep_stdout,
			      recorder->workload_event, &recorder->workload);
}

/*
 * What kills or suspends inlay's process group must not reach this process, nor may a pipeline
 * wait for it. The workload exists by now, and keeps its place at the terminal.
 */
static void detach(void)
{
	int null __cleanup(fd_release) = open("/dev/null", O_RDWR | O_CLOEXEC);

	setsid();
	prctl(PR_SET_NAME, "inlay-recorder");
	signal(SIGXFSZ, SIG_IGN);
	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
}

/* Each CPU's buffers take fds. The workload exists by now, and keeps the limit that it was given. */
static void raise_file_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static struct setup setup_of(struct plan *plan)
{
	return (struct setup){ &plan->config, &plan->filters, &plan->target.cpus, plan->tracing };
}

static int measure_cost(struct recorder *recorder)
{
	struct tracer_cost cost;
	int err = calibrate(&recorder->setup, recorder->format, &cost);

	if (err || cost.inner_ns + cost.outer_ns <= 0)
		return err;
	return spool_report(&recorder->spool, part_write_cost(recorder->spool.part, &cost));
}

static int configure(struct recorder *recorder)
{
	struct setup *setup = &recorder->setup;
	struct plan *plan = recorder->plan;
	pid_t workload = recorder->workload ? workload_pid(recorder->workload) : 0;
	int err = journal_open(plan->tracing, &setup->journal);

	err = err ?: side_open(&recorder->side, plan->tracing, setup->journal);
	if (err)
		return err;
	support_probe(plan->tracing, recorder->side.path.text, &setup->support);

	err = tracing_check(plan->tracing);
	err = err ?: setup_begin(setup);
	err = err ?: page_format_load(plan->tracing, &recorder->format);
	err = err ?: side_watch_modules(&recorder->side);
	/* Before the tracers, which slow the whole kernel down. */
	err = err ?: metadata_write(setup, &recorder->names);
	if (!err && plan->config.calibrate)
		err = measure_cost(recorder);
	err = err ?: target_apply(&plan->target, setup, workload);
	err = err ?: setup_start_tracers(setup);
	err = err ?: journal_settled(setup->journal);
	recorder->status->result.buffer_size = setup->buffer_size;
	return err;
}

static int start_readers(struct recorder *recorder)
{
	const struct plan *plan = recorder->plan;
	const struct filters *filters = &plan->filters;
	const struct readers_config config = {
		.setup = &recorder->setup,
		.format = recorder->format,
		.spool = &recorder->spool,
		.start_time = &recorder->exec_time,
		.thin = *filters->graph || *filters->nograph || filters->max_depth,
	};

	spool_set_limit(&recorder->spool, plan->config.max_size);
	return readers_start(&config, &recorder->readers);
}

static int switch_on(struct recorder *recorder)
{
	struct idset tids __cleanup(idset_clear) = {};
	uint64_t duration = recorder->plan->config.duration_ns;
	int err = target_current(&recorder->plan->target, &recorder->setup, &tids);

	err = err ?: spool_check(&recorder->spool, tasks_write(recorder->spool.part, &tids));
	err = err ?: setup_switch(&recorder->setup, true);
	recorder->on_time = NEVER;
	recorder->off_time = duration ? clock_now_ns() + duration : NEVER;
	return err;
}

static int start(struct recorder *recorder)
{
	uint64_t delay_ms = recorder->plan->config.selection->delay_ms;
	bool from_exec = recorder->plan->target.kind == TARGET_WORKLOAD && !delay_ms;
	_Atomic uint64_t unused_time;
	int err;

	recorder->exec_time = from_exec ? NEVER : 0;
	err = start_readers(recorder);
	/* A module must be looked at before the workload can unload it again. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });

	if (!err && !delay_ms)
		err = switch_on(recorder);
	err = err ?: spool_report(&recorder->spool, part_write_start(recorder->spool.part));
	if (!err && recorder->workload && !is_told_to_stop(recorder))
		err = workload_run(recorder->workload,
				   from_exec ? &recorder->exec_time : &unused_time);
	if (delay_ms)
		recorder->on_time = clock_now_ns() + delay_ms * NSEC_PER_MSEC;
	return err;
}

static void await_event(const struct recorder *recorder)
{
	struct pollfd fds[] = {
		{ recorder->socket, POLLIN },
		{ recorder->workload_event, POLLIN },
		{ recorder->side.fd, POLLIN },
	};
	uint64_t now = clock_now_ns(), due = min(recorder->on_time, recorder->off_time);
	uint64_t wait = min(due - min(due, now), READER_PERIOD_MS * NSEC_PER_MSEC);

	ppoll(fds, ARRAY_SIZE(fds), &(struct timespec){ .tv_nsec = wait }, NULL);
}

static int follow_threads(struct recorder *recorder)
{
	struct idset added __cleanup(idset_clear) = {};
	int err = target_follow_threads(&recorder->plan->target, &recorder->setup, &added);

	if (err || idset_next(&added, 0) < 0)
		return err;
	return spool_check(&recorder->spool, tasks_write(recorder->spool.part, &added));
}

static int write_watermark(struct recorder *recorder, uint64_t time)
{
	int err = time ? part_write_watermark(recorder->spool.part, time) : 0;

	publish(recorder);
	return spool_check(&recorder->spool, err);
}

static int keep_up(struct recorder *recorder)
{
	/* Taken first, so that every module loaded before it is written before it. */
	uint64_t watermark = readers_watermark(recorder->readers);
	int err = readers_error(recorder->readers);

	err = err ?: names_update(&recorder->names);
	if (!err && clock_now_ns() >= recorder->on_time)
		err = switch_on(recorder);
	err = err ?: follow_threads(recorder);
	err = err ?: target_watch_cpus(&recorder->plan->target);
	return err ?: write_watermark(recorder, watermark);
}

static bool has_ended(const struct recorder *recorder, enum capture_end *end)
{
	if (recorder->spool.disk_full)
		*end = CAPTURE_DISK_FULL;
	else if (recorder->spool.at_max_size)
		*end = CAPTURE_MAX_SIZE;
	else if (is_told_to_stop(recorder))
		*end = CAPTURE_STOPPED;
	else if (recorder->workload ? workload_has_ended(recorder->workload) :
				      target_has_ended(&recorder->plan->target, &recorder->setup))
		*end = CAPTURE_COMPLETE;
	else if (clock_now_ns() >= recorder->off_time)
		*end = CAPTURE_DURATION;
	else
		return false;
	return true;
}

static int trace(struct recorder *recorder)
{
	struct capture_result *result = &recorder->status->result;
	int err = start(recorder);

	recorder->status->workload = recorder->workload ? workload_pid(recorder->workload) : 0;
	recorder->status->started = !err;
	while (!err && !has_ended(recorder, &result->end)) {
		err = keep_up(recorder);
		await_event(recorder);
	}
	if (!err && recorder->on_time != NEVER)
		log_warning("the run ended before the delay of -D did: nothing was traced");

	err = err ?: setup_switch(&recorder->setup, false);
	err = err ?: target_watch_cpus(&recorder->plan->target);
	err = err ?: names_update(&recorder->names);
	err = err ?: readers_finish(recorder->readers, result);
	/* The last pages may be the ones that do not fit. */
	if (spool_is_closed(&recorder->spool))
		has_ended(recorder, &result->end);
	else if (!err) /* a reader need not wait while the kernel's code is patched back */
		err = write_watermark(recorder, machine_trace_time());
	return err;
}

static int restore(struct recorder *recorder)
{
	/* An instance cannot be removed, nor a tracer changed, while its pipes are open. */
	readers_free(take(recorder->readers));
	side_clear(&recorder->side);
	names_clear(&recorder->names);
	page_format_release(&recorder->format);
	return journal_close(take(recorder->setup.journal));
}

static int write_ending(struct recorder *recorder)
{
	static const char *const reasons[] = {
		[CAPTURE_STOPPED] = "signal",
		[CAPTURE_DURATION] = "duration",
		[CAPTURE_MAX_SIZE] = "max size",
		[CAPTURE_DISK_FULL] = "disk full",
	};
	const struct capture_result *result = &recorder->status->result;
	struct part_writer *part = recorder->spool.part;
	/* Without a workload, a signal or --duration is how a run is meant to end. */
	bool cut_short = recorder->workload || spool_is_closed(&recorder->spool);
	int err = 0;

	if (result->exit_status >= 0)
		err = part_write_fact(part, FACT_EXIT_STATUS,
				      tracing_path("%d", result->exit_status).text);
	if (!err && cut_short && reasons[result->end])
		err = part_write_fact(part, FACT_STOPPED, reasons[result->end]);
	return spool_report(&recorder->spool, err ?: part_write_end(part));
}

static int record(struct recorder *recorder)
{
	struct spool *spool = &recorder->spool;
	int err, restore_err;

	machine_trace_time();
	err = spawn_workload(recorder);
	detach();
	raise_file_limit();
	/* A process that waits to be heard would leave the tracer on. */
	err = err ?: relay_start(&recorder->relay);
	err = err ?: spool_report(spool, part_writer_new(spool->fd, &spool->part));
	err = err ?: configure(recorder);
	err = err ?: trace(recorder);

	if (recorder->workload)
		workload_terminate(recorder->workload);
	restore_err = restore(recorder);
	if (recorder->workload)
		recorder->status->result.exit_status = workload_reap(recorder->workload,
								     WORKLOAD_TERMINATION_MS);
	return err ?: write_ending(recorder) ?: restore_err;
}

void recorder_run(struct plan *plan, int fd, const char *name, int socket,
		  struct recorder_status *status)
{
	struct recorder recorder = {
		.plan = plan,
		.status = status,
		.socket = socket,
		.workload_event = -1,
		.setup = setup_of(plan),
		.side = { .fd = -1 },
		.names = { &recorder.side, &recorder.spool, .kallsyms_fd = -1 },
		.spool = { .fd = fd, .name = name },
		.on_time = NEVER,
		.off_time = NEVER,
	};

	status->result.exit_status = -1;
	status->err = record(&recorder);
	relay_finish(recorder.relay);
	publish(&recorder);
	status->finished = true;
	part_writer_free(recorder.spool.part);
}

int recorder_dry_run(struct plan *plan)
{
	struct side side __cleanup(side_clear) = { .fd = -1 };
	struct setup setup = setup_of(plan);
	int err = support_probe_fully(plan->tracing, &setup.support);

	err = err ?: journal_open_dry(plan->tracing, &setup.journal);
	err = err ?: side_open(&side, plan->tracing, setup.journal);
	err = err ?: setup_begin(&setup);
	err = err ?: side_watch_modules(&side);
	err = err ?: target_apply(&plan->target, &setup, 0);
	err = err ?: setup_start_tracers(&setup);
	err = err ?: setup_switch(&setup, true);
	journal_close(setup.journal);
	if (!err && fflush(stdout))
		return errno == EPIPE ? -EPIPE : log_errno("cannot write to standard output");
	return err;
}

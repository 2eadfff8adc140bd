// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/recorder.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "capture/ftrace/cgroup_filter.h"
#include "capture/ftrace/task_filter.h"
#include "capture/machine.h"
#include "capture/recorder/metadata.h"
#include "capture/recorder/relay.h"
#include "capture/target/workload.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/signals.h"

#define NEVER UINT64_MAX

struct recorder {
	struct plan *plan;
	struct recorder_status *status;
	int socket;
	struct workload *workload; /* never freed, as it may not end */
	struct relay relay;
	struct spool spool;
	struct graph_tracer tracer;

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

static int prepare(struct recorder *recorder)
{
	struct spool *spool = &recorder->spool;
	const struct plan *plan = recorder->plan;
	int err = 0;

	if (plan->program)
		err = workload_spawn(plan->program, plan->config.workload, plan->config.keep_stdout,
				     &recorder->workload);
	if (recorder->workload)
		recorder->status->workload = workload_pid(recorder->workload);
	detach();
	raise_file_limit();
	if (err)
		return err;
	/* A process that waits to be heard would leave the tracer on. */
	err = relay_start(&recorder->relay);
	if (err)
		return err;
	err = spool_report(spool, part_writer_new(spool->fd, &spool->part));
	if (err)
		return err;
	return graph_tracer_open(&recorder->tracer, recorder->status->workload);
}

static int switch_on(struct recorder *recorder)
{
	uint64_t duration = recorder->plan->config.duration_ns;
	int err = graph_tracer_switch_on(&recorder->tracer);

	recorder->on_time = NEVER;
	recorder->off_time = duration ? clock_now_ns() + duration : NEVER;
	return err;
}

static int start(struct recorder *recorder)
{
	uint64_t delay_ms = recorder->plan->config.selection->delay_ms;
	bool from_exec = recorder->plan->target.kind == TARGET_WORKLOAD && !delay_ms;
	int err;

	recorder->exec_time = from_exec ? NEVER : 0;
	spool_set_limit(&recorder->spool, recorder->plan->config.max_size);
	err = graph_tracer_start(&recorder->tracer, &recorder->exec_time);
	/* A module must be looked at before the workload can unload it again. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	if (!err && !delay_ms)
		err = switch_on(recorder);
	if (err)
		return err;

	err = spool_report(&recorder->spool, part_write_start(recorder->spool.part));
	if (!err && recorder->workload && !is_told_to_stop(recorder))
		err = workload_run(recorder->workload, from_exec ? &recorder->exec_time : NULL);
	if (delay_ms)
		recorder->on_time = clock_now_ns() + delay_ms * NSEC_PER_MSEC;
	return err;
}

static void await_event(const struct recorder *recorder)
{
	const struct cgroup *cgroup = recorder->plan->target.cgroup;
	struct pollfd fds[] = {
		{ cgroup ? cgroup_event_fd(cgroup) : -1, POLLIN },
		{ recorder->socket, POLLIN },
		{ recorder->workload ? workload_event_fd(recorder->workload) : -1, POLLIN },
		{ fileno(recorder->tracer.helper.pipe), POLLIN },
	};
	uint64_t now = clock_now_ns(), due = min(recorder->on_time, recorder->off_time);
	uint64_t wait = min(due - min(due, now), READER_PERIOD_MS * NSEC_PER_MSEC);

	ppoll(fds, ARRAY_SIZE(fds), &(struct timespec){ .tv_nsec = wait }, NULL);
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
	uint64_t watermark = recorder->tracer.watch ? 0 :
						      readers_watermark(recorder->tracer.readers);
	int err = graph_tracer_keep_up(&recorder->tracer);

	if (!err && clock_now_ns() >= recorder->on_time)
		err = switch_on(recorder);
	if (err)
		return err;
	err = target_watch_cpus(&recorder->plan->target);
	if (err)
		return err;
	return write_watermark(recorder, watermark);
}

static bool has_ended(const struct recorder *recorder, enum capture_end *end)
{
	if (recorder->spool.disk_full)
		*end = CAPTURE_DISK_FULL;
	else if (recorder->spool.at_max_size)
		*end = CAPTURE_MAX_SIZE;
	else if (recorder->tracer.watch && watch_has_enough(recorder->tracer.watch))
		*end = CAPTURE_COUNT;
	else if (is_told_to_stop(recorder))
		*end = CAPTURE_STOPPED;
	else if (recorder->workload ? workload_has_ended(recorder->workload) :
				      task_filter_has_ended(&recorder->tracer.ftrace))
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

	recorder->status->started = !err;
	while (!err && !has_ended(recorder, &result->end)) {
		err = keep_up(recorder);
		await_event(recorder);
	}
	if (err)
		return err;
	if (recorder->on_time != NEVER)
		log_warning("the run ended before the delay of -D did: nothing was traced");
	cgroup_filter_explain(&recorder->plan->target);

	err = graph_tracer_stop(&recorder->tracer, result);
	if (err)
		return err;
	/* The last pages may be the ones that do not fit. */
	if (spool_is_closed(&recorder->spool))
		has_ended(recorder, &result->end);
	else /* a reader need not wait while the kernel's code is patched back */
		err = write_watermark(recorder, machine_trace_time());
	if (err)
		return err;
	return target_watch_cpus(&recorder->plan->target);
}

static int record(struct recorder *recorder)
{
	int err, restore_err;

	machine_trace_time();
	err = prepare(recorder);
	if (!err)
		err = trace(recorder);

	if (recorder->workload)
		workload_terminate(recorder->workload);
	restore_err = graph_tracer_close(&recorder->tracer);
	if (recorder->workload)
		recorder->status->result.exit_status = workload_reap(recorder->workload);
	if (!err)
		err = metadata_write_ending(&recorder->spool, &recorder->plan->config,
					    &recorder->status->result);
	return err ? err : restore_err;
}

void recorder_run(struct plan *plan, int fd, const char *name, int socket,
		  struct recorder_status *status)
{
	struct recorder recorder = {
		.plan = plan,
		.status = status,
		.socket = socket,
		.spool = { .fd = fd, .name = name },
		.on_time = NEVER,
		.off_time = NEVER,
	};

	graph_tracer_init(&recorder.tracer, plan, &recorder.spool);
	status->result.exit_status = -1;
	status->err = record(&recorder);
	relay_finish(&recorder.relay);
	publish(&recorder);
	status->finished = true;
	part_writer_free(recorder.spool.part);
}

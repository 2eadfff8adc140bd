// SPDX-License-Identifier: GPL-2.0-only
/* The lives of tasks: when each starts and ends, and what it is called. */
#include "input/binary/decoder.h"

#include <errno.h>
#include <sched.h>

#include "util/containers/intern.h"

/* The bits of prev_state that a task which was only preempted lacks. */
#define SLEEP_STATES 0xff

static int set_comm(struct traced_task *task, const char *comm, size_t len)
{
	len = min(len, (size_t)TASK_COMM_SIZE - 1);
	if (!task->pid ||
	    (task->comm && intern_len(task->comm) == len && !memcmp(task->comm, comm, len)))
		return 0;
	task->comm = intern_bytes(comm, len);
	return task->comm ? 0 : -ENOMEM;
}

static int set_comm_from(struct traced_task *task, const struct raw_record *record,
			 enum field_role role)
{
	const char *comm;
	size_t len = record_string(record, role, &comm);

	return record_has(record, role) ? set_comm(task, comm, len) : 0;
}

/* Pid 0 is another task on each CPU. */
static struct traced_task *find_task(struct raw_decoder *decoder, const struct lane *lane,
				     int32_t pid)
{
	return map_get(&decoder->tasks, pid, pid ? 0 : lane->cpu);
}

/* NULL if out of memory. */
static struct traced_task *add_task(struct raw_decoder *decoder, const struct lane *lane,
				    int32_t pid)
{
	struct traced_task *task = decoder->free_tasks;

	if (!task)
		task = arena_alloc(&decoder->task_memory, sizeof(*task));
	if (!task || map_put(&decoder->tasks, pid, pid ? 0 : lane->cpu, task))
		return NULL;
	decoder->free_tasks = task->next_free;
	*task = (struct traced_task){ .pid = pid };
	return task;
}

static void end_task(struct raw_decoder *decoder, const struct lane *lane, struct traced_task *task)
{
	raw_decoder_emit(decoder, lane, EVENT_TASK_END, task);
	map_remove(&decoder->tasks, task->pid, 0);
	free(task->pending);
	*task = (struct traced_task){ .pid = INT32_MIN, .next_free = decoder->free_tasks };
	decoder->free_tasks = task;
}

/* What the recording lists for @pid, unless that was about an earlier task. */
static const struct listed_task *claim_listing(struct raw_decoder *decoder, int32_t pid)
{
	struct listed_task *listed = map_get(&decoder->recording->listed_tasks, 0, pid);

	if (!listed || listed->used_in == decoder->pass + 1)
		return NULL;
	listed->used_in = decoder->pass + 1;
	return listed;
}

static void announce(struct raw_decoder *decoder, const struct lane *lane,
		     const struct traced_task *task, int32_t parent, bool thread)
{
	struct event *event = raw_decoder_emit(decoder, lane, EVENT_TASK_NEW, task);

	event->other_pid = parent;
	event->flags |= thread ? EVENT_THREAD : 0;
}

/* Adds the task if its start is not in the trace. NULL if out of memory. */
static struct traced_task *find_or_add(struct raw_decoder *decoder, const struct lane *lane,
				       int32_t pid)
{
	struct traced_task *task = find_task(decoder, lane, pid);
	const struct listed_task *listed;

	if (task)
		return task;
	task = add_task(decoder, lane, pid);
	if (!task)
		return NULL;
	if (!pid) {
		task->comm = intern("<idle>");
		return task->comm ? task : NULL;
	}
	listed = claim_listing(decoder, pid);
	if (listed)
		task->comm = listed->comm;
	if (listed && listed->tgid && listed->tgid != pid)
		announce(decoder, lane, task, listed->tgid, true);
	return task;
}

int decode_task_change(struct raw_decoder *decoder, const struct lane *lane, int32_t pid)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];
	struct traced_task *task;

	if (cpu->dying_pid && cpu->dying_pid != pid) {
		task = find_task(decoder, lane, cpu->dying_pid);
		if (task && task->dead)
			end_task(decoder, lane, task);
		cpu->dying_pid = 0;
	}
	task = find_or_add(decoder, lane, pid);
	if (!task)
		return -ENOMEM;
	cpu->task = task;
	if (!pid || pid != cpu->next_pid)
		return 0;
	cpu->next_pid = 0;
	task->dead = false;
	return set_comm(task, cpu->next_comm, strlen(cpu->next_comm));
}

/* The task that leaves goes on making calls until the stacks are switched, so it ends later. */
static int decode_switch(struct raw_decoder *decoder, const struct lane *lane,
			 const struct raw_record *record, int32_t next_pid)
{
	struct decoded_cpu *cpu = &decoder->cpus[lane->cpu];
	struct traced_task *task = cpu->task;
	int err = set_comm_from(task, record, FIELD_OLD_COMM);
	const char *comm;
	size_t len = record_string(record, FIELD_COMM, &comm);
	struct event *event = raw_decoder_emit(decoder, lane, EVENT_SWITCH, task);
	uint64_t state = record_uint(record, FIELD_STATE);

	event->other_pid = next_pid;
	event->flags |= state & SLEEP_STATES ? EVENT_ASLEEP : 0;
	if (task->pid && state & decoder->recording->formats.dead_states) {
		event->flags |= EVENT_DYING;
		task->dead = true;
		cpu->dying_pid = task->pid;
	}
	/* An untraced task, whose end may never be seen, gets no entry in the table. */
	cpu->next_pid = len ? next_pid : 0;
	len = min(len, sizeof(cpu->next_comm) - 1);
	memcpy(cpu->next_comm, comm, len);
	cpu->next_comm[len] = '\0';
	return err;
}

static void decode_waking(struct raw_decoder *decoder, const struct lane *lane, int32_t pid)
{
	struct traced_task *waker = decoder->cpus[lane->cpu].task;
	const struct listed_task *listed = waker->comm ? NULL : claim_listing(decoder, waker->pid);
	struct event *event;

	/* A waker that is not traced is listed only once it has woken a task. */
	if (listed)
		waker->comm = listed->comm;
	event = raw_decoder_emit(decoder, lane, EVENT_WAKEUP, waker);
	raw_decoder_set_context(event, lane);
	event->other_pid = pid;
}

static int decode_birth(struct raw_decoder *decoder, const struct lane *lane,
			const struct raw_record *record, int32_t pid)
{
	int32_t parent = decoder->cpus[lane->cpu].task->pid;
	struct traced_task *task = find_task(decoder, lane, pid);
	int err;

	if (!pid || pid == parent)
		return 0;
	/* With both events on, sched_process_fork tells of the same task again. */
	if (task && task->newborn && record->kind == RECORD_FORK) {
		task->newborn = false;
		return 0;
	}
	if (task)
		end_task(decoder, lane, task);
	task = add_task(decoder, lane, pid);
	if (!task)
		return -ENOMEM;
	claim_listing(decoder, pid);
	task->newborn = record->kind == RECORD_NEW_TASK;
	err = set_comm_from(task, record, FIELD_COMM);
	announce(decoder, lane, task, parent, record_uint(record, FIELD_STATE) & CLONE_THREAD);
	return err;
}

static int decode_rename(struct raw_decoder *decoder, const struct lane *lane,
			 const struct raw_record *record, int32_t pid)
{
	struct traced_task *task = decoder->cpus[lane->cpu].task;
	const char *old;
	size_t len = record_string(record, FIELD_OLD_COMM, &old);

	/* Some kernels leave the pid out, though a task can rename another. */
	if (record_has(record, FIELD_PID))
		task = find_task(decoder, lane, pid);
	else if (task->comm && (intern_len(task->comm) != len || memcmp(task->comm, old, len) != 0))
		return 0;
	return task ? set_comm_from(task, record, FIELD_COMM) : 0;
}

/* A thread that calls execve takes the pid of its group's leader, and its own ends there. */
static void decode_exec(struct raw_decoder *decoder, const struct lane *lane,
			const struct raw_record *record)
{
	int32_t old_pid = record_uint(record, FIELD_OLD_PID);
	struct traced_task *old = find_task(decoder, lane, old_pid);

	if (old && old_pid && old != decoder->cpus[lane->cpu].task)
		end_task(decoder, lane, old);
}

int decode_task_record(struct raw_decoder *decoder, const struct lane *lane,
		       const struct raw_record *record)
{
	int32_t pid = record_uint(record, FIELD_PID);

	if (!pid_is_valid(pid))
		return -EINVAL;
	switch (record->kind) {
	case RECORD_SWITCH:
		return decode_switch(decoder, lane, record, pid);
	case RECORD_WAKING:
		if (decoder->recording->own)
			decode_waking(decoder, lane, pid);
		return 0;
	case RECORD_NEW_TASK:
	case RECORD_FORK:
		return decode_birth(decoder, lane, record, pid);
	case RECORD_RENAME:
		return decode_rename(decoder, lane, record, pid);
	case RECORD_EXEC:
		decode_exec(decoder, lane, record);
		return 0;
	default:
		return 0;
	}
}

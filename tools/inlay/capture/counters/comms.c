// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/comms.h"

#include <errno.h>

#include "util/compiler.h"
#include "util/containers/intern.h"
#include "util/io/file.h"

/* The longest name in a trace. /proc has longer ones for kernel threads. */
#define MAX_COMM_LENGTH 15

/* The names of the idle task and of an unknown one are those that ftrace gives them. */
static const char *look_up(int32_t pid)
{
	char *text __cleanup(memory_release) = NULL;
	char path[32];
	ssize_t len;

	if (!pid)
		return intern("<idle>");
	snprintf(path, sizeof(path), "/proc/%d/comm", pid);
	len = file_read_all(path, &text);
	return len > 0 ? intern_bytes(text, min(len - 1, MAX_COMM_LENGTH)) : intern("<...>");
}

const char *comms_get(struct comms *comms, int32_t pid)
{
	const char *comm = map_get(&comms->by_pid, pid, 0);

	if (comm)
		return comm;
	comm = look_up(pid);
	return comm && !map_put(&comms->by_pid, pid, 0, (void *)comm) ? comm : NULL;
}

int comms_set(struct comms *comms, int32_t pid, const char *comm)
{
	comm = intern(comm);
	return comm ? map_put(&comms->by_pid, pid, 0, (void *)comm) : -ENOMEM;
}

/* If a new task has the oldest one's ID by now, /proc will tell its name. */
void comms_exit(struct comms *comms, int32_t pid)
{
	int32_t *oldest = &comms->exited[comms->nr_exits++ % NR_KEPT_EXITS];

	if (*oldest)
		map_remove(&comms->by_pid, *oldest, 0);
	*oldest = pid;
}

void comms_clear(struct comms *comms)
{
	map_clear(&comms->by_pid);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/relay.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "util/io/file.h"
#include "util/log.h"

static void *pass_on(void *context)
{
	const struct relay *relay = context;
	char text[PIPE_BUF];

	for (ssize_t got; (got = read(relay->from, text, sizeof(text)));) {
		if (got > 0)
			file_write_all(relay->to, text, got);
		else if (errno != EINTR)
			break;
	}
	return NULL;
}

/* O_NONBLOCK on standard error itself would also hit the workload and the shell, who share it. */
int relay_start(struct relay *relay)
{
	int ends[2], errnum;

	relay->to = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	if (relay->to < 0 && errno == EBADF)
		return 0;
	if (relay->to < 0 || pipe2(ends, O_CLOEXEC))
		return log_errno("cannot pass on messages");
	relay->from = ends[0];
	fcntl(ends[1], F_SETFL, O_NONBLOCK);

	errnum = pthread_create(&relay->thread, NULL, pass_on, relay);
	relay->running = !errnum;
	if (relay->running)
		dup2(ends[1], STDERR_FILENO);
	close(ends[1]);
	return errnum ? log_fail(-errnum, "cannot pass on messages: %s", strerror(errnum)) : 0;
}

void relay_finish(struct relay *relay)
{
	if (!relay->running)
		return;
	/* This closes the pipe, at whose end the thread stops. */
	dup2(relay->to, STDERR_FILENO);
	pthread_join(relay->thread, NULL);
}

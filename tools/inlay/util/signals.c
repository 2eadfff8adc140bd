// SPDX-License-Identifier: GPL-2.0-only
#include "util/signals.h"

#include <errno.h>
#include <signal.h>

#include "util/compiler.h"

static volatile sig_atomic_t caught;
static volatile sig_atomic_t notify_fd = -1;

static void remember(int number)
{
	int saved_errno = errno;

	caught = number;
	/* If the pipe is full, it is awake already. */
	if (notify_fd >= 0 && write(notify_fd, "", 1) < 0)
		errno = saved_errno;
}

void signals_catch(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR1 };
	const struct sigaction action = { .sa_handler = remember };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		struct sigaction old;

		/* Under nohup, the run is meant to outlive its terminal. */
		sigaction(numbers[i], NULL, &old);
		if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
}

int signals_caught(void)
{
	return caught;
}

void signals_forget(void)
{
	caught = 0;
}

void signals_notify(int fd)
{
	notify_fd = fd;
}

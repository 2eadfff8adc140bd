// SPDX-License-Identifier: GPL-2.0-only
#include "util/signals.h"

#include <signal.h>

#include "util/compiler.h"

static volatile sig_atomic_t caught;

static void remember(int number)
{
	caught = number;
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

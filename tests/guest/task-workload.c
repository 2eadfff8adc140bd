// SPDX-License-Identifier: GPL-2.0-only
/*
 * task-workload ROUNDS [FIFO]: each of three tasks makes ROUNDS system calls of its own kind. The
 * first thread moves between CPUs 0 and 1, a second calls umask(), and a child calls chdir().
 * With FIFO, it first waits until that is opened, and the other two until it is closed again.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static long rounds;
static int fifo = -1;

static void await_close(void)
{
	char byte;

	if (fifo >= 0 && read(fifo, &byte, 1))
		errx(1, "the FIFO did not end");
}

static void *run_thread(void *unused)
{
	await_close();
	for (long i = 0; i < rounds; i++)
		umask(0);
	return NULL;
}

static void run_child(void)
{
	await_close();
	for (long i = 0; i < rounds; i++) {
		if (chdir("/"))
			err(1, "chdir");
	}
	_exit(0);
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 2)
		errx(2, "usage: task-workload ROUNDS [FIFO]");
	rounds = strtol(argv[1], NULL, 10);
	if (argc > 2) {
		fifo = open(argv[2], O_RDONLY);
		if (fifo < 0)
			err(1, "%s", argv[2]);
	}

	if (!fork())
		run_child();
	if (pthread_create(&thread, NULL, run_thread, NULL))
		errx(1, "cannot start a thread");
	for (long i = 0; i < rounds; i++)
		move_to(i % 2);
	pthread_join(thread, NULL);
	wait(NULL);
	return 0;
}

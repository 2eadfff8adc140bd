/* SPDX-License-Identifier: GPL-2.0-only */
/* Standard output through a pager, when it is a terminal. */
#ifndef INLAY_UTIL_IO_PAGER_H
#define INLAY_UTIL_IO_PAGER_H

#include <sys/types.h>

struct pager {
	pid_t pid; /* 0 if there is none */
	int fd; /* where to write */
};

/*
 * Runs $INLAY_PAGER, $PAGER or less. With none of them, or no terminal, fd is standard output.
 * A SIGINT that would end the process at once then first waits for the pager.
 */
void pager_start(struct pager *pager);
/* Waits until the reader has quit it, if there is one. Fails, and reports, if it could not be run. */
int pager_finish(struct pager *pager);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the signals that end a run into a flag. */
#ifndef INLAY_UTIL_SIGNALS_H
#define INLAY_UTIL_SIGNALS_H

/*
 * From here on SIGINT, SIGTERM, SIGHUP and SIGUSR1 only set the flag, and make a blocked system
 * call fail with EINTR. Input that never ends by itself then ends, and the run finishes in order.
 */
void signals_catch(void);
/* The last such signal, or 0. */
int signals_caught(void);
/* For a run that goes on after the part that such a signal has ended. */
void signals_forget(void);
/* From here on such a signal also writes a byte to @fd, to wake another thread. -1 ends that. */
void signals_notify(int fd);

#endif

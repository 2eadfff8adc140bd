/* SPDX-License-Identifier: GPL-2.0-only */
/* Knows a system call by its function, and reads the events raw_syscalls:sys_enter and sys_exit. */
#ifndef INLAY_ANALYSIS_ERRORS_SYSCALLS_H
#define INLAY_ANALYSIS_ERRORS_SYSCALLS_H

#include <stdbool.h>

#include "trace/event.h"

#define SYSCALL_ARGS 6

/* Whether @name is the function through which a system call is entered. */
bool syscall_is_entry(const char *name);
/* Whether that function finds the arguments of sys_enter in a struct pt_regs of the native kind. */
bool syscall_has_native_args(const char *name);

struct syscall_event {
	bool is_exit;
	long number;
	uint64_t args[SYSCALL_ARGS];
	int64_t result;
};

/* False if @event is neither of the two. */
bool syscall_event_read(const struct event *event, struct syscall_event *ret);

#endif

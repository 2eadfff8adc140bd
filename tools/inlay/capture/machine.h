/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc and /sys say of the running kernel and its machine. */
#ifndef INLAY_CAPTURE_MACHINE_H
#define INLAY_CAPTURE_MACHINE_H

#include "trace/info.h"
#include "util/containers/idset.h"

/* One more than the highest CPU number there can be. */
unsigned int machine_nr_cpus(void);
/* Reports its errors. */
int machine_online_cpus(struct idset *cpus);
/* In bytes. */
uint64_t machine_available_memory(void);
/* Memory whose pages are all in place, so that to use it never adds any. NULL if there is none. */
void *machine_reserve_memory(size_t size);
/* The time on the trace's clock, which knows no time namespace. Call it once before any thread. */
uint64_t machine_trace_time(void);

/* Whether the kernel reads its clock through a function that it may be able to hook. */
bool machine_clock_may_be_hooked(void);
/* Sets the CPUs, the release, the build ID and the modules: what it takes to find debug info. */
int machine_identify(struct trace_info *info);
/* Sets the facts of the kernel and the machine, as far as they can be had. 0 or -ENOMEM. */
int machine_describe(struct trace_info *info);
/* Adds a module that is loaded now to @info. -ENOENT if it is not. */
int machine_add_module(struct trace_info *info, const char *name);

#endif

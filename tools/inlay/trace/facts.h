/* SPDX-License-Identifier: GPL-2.0-only */
/* The keys of the facts in a recording. They are part of the file format: never rename one. */
#ifndef INLAY_TRACE_FACTS_H
#define INLAY_TRACE_FACTS_H

/* The kernel and the machine. */
#define FACT_ARCH "arch" /* as uname -m */
#define FACT_COMPILER "compiler" /* from /proc/version */
#define FACT_CONFIG "config" /* the CONFIG_X=value lines */
#define FACT_BOOT_LINE "boot_line"
#define FACT_MITIGATIONS "mitigations" /* "name: state" lines */
#define FACT_CPU_MODEL "cpu_model"
/* "SYMBOL 0xADDRESS" at run time: gives the KASLR offset where _stext is hidden. */
#define FACT_ANCHOR "anchor"

/* The run. */
#define FACT_INLAY_VERSION "inlay_version"
#define FACT_COMMAND "command"
#define FACT_EXIT_STATUS "exit_status" /* as a shell gives it: 128 + N after signal N */
#define FACT_STOPPED "stopped" /* why the recording ended before its workload did */
#define FACT_ROOTS "roots" /* the -G patterns, one a line */
/*
 * The trace events of -e, one SYSTEM:NAME a line. " if FILTER" follows where the kernel has applied
 * one, and " where FILTER" where that is left to the reader.
 */
#define FACT_EVENTS "events"
#define FACT_WAKEUPS "wakeups" /* "1": every wake-up of a traced task was recorded */
#define FACT_PRUNED "pruned" /* "1" if -g or depth= hid some calls of a function, and not others */

/* A run of inlay catch. All but the first are decimal: see struct watch_totals. */
#define FACT_WATCH "watch" /* the -T patterns, one a line */
#define FACT_WATCH_CALLS "watch.calls"
#define FACT_WATCH_SLOW "watch.slow"
#define FACT_WATCH_UNEXPLAINED "watch.unexplained"
#define FACT_WATCH_OWN "watch.own"
#define FACT_WATCH_LOST "watch.lost"
#define FACT_WATCH_THRESHOLD_NS "watch.threshold_ns"

/* The untraced run that "record --repeat" made just before this one. Decimal integers. */
#define FACT_UNTRACED_EXIT_STATUS "untraced.exit_status"
#define FACT_UNTRACED_WALL_NS "untraced.wall_ns"
#define FACT_UNTRACED_SYSTEM_NS "untraced.system_ns"
#define FACT_UNTRACED_USER_NS "untraced.user_ns"
/* Followed by the counter's name as perf spells it: "cycles:k", "task-clock", ... */
#define FACT_UNTRACED_COUNTER "untraced.counter."

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The numbers of trace-cmd's file format: see trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5). */
#ifndef INLAY_FORMAT_DAT_DAT_H
#define INLAY_FORMAT_DAT_DAT_H

#define DAT_MAGIC "\x17\x08\x44tracing"
#define DAT_MAGIC_SIZE 10

/* In a file that inlay writes, the instance that holds the function tracer's records. */
#define DAT_FUNCTION_INSTANCE "inlay-function"

/* Version 6 names its last parts, each in as many bytes. */
#define DAT_LABEL_SIZE 10
#define DAT_LABEL_OPTIONS "options  "
#define DAT_LABEL_LATENCY "latency  "
#define DAT_LABEL_FLYRECORD "flyrecord"

/* In version 7, a section has the number of the option that points to it. */
enum dat_option {
	DAT_DONE = 0,
	DAT_CPUSTAT = 2,
	DAT_BUFFER = 3,
	DAT_TRACECLOCK = 4,
	DAT_UNAME = 5,
	DAT_CPUCOUNT = 8,
	DAT_TSC2NSEC = 14,
	DAT_HEADER_INFO = 16,
	DAT_FTRACE_EVENTS = 17,
	DAT_EVENT_FORMATS = 18,
	DAT_KALLSYMS = 19,
	DAT_PRINTK = 20,
	DAT_CMDLINES = 21,
	/* "IL". trace-cmd counts its own up from 0, and skips those it does not know. */
	DAT_INLAY = 0x494c,
};

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known of a trace as a whole. Its strings are interned, and NULL when not known. */
#ifndef INLAY_TRACE_INFO_H
#define INLAY_TRACE_INFO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trace/sample.h"
#include "util/compiler.h"

/* FTRACE_RETFUNC_DEPTH: no kernel records fewer frames of a stack. */
#define MIN_KERNEL_FRAMES 50

enum trace_format {
	FORMAT_TEXT,
	FORMAT_TRACE_DAT,
	FORMAT_PART, /* an unfinished recording, or a live capture */
	FORMAT_FOLDED, /* stacks, not events */
	FORMAT_STACK_TEXT, /* samples, as perf script, bpftrace or bcc prints them */
};

/* What the events hold. For text, bits are added as lines show them. */
enum trace_content {
	TRACE_HAS_TIME = BIT(0),
	TRACE_HAS_CPU = BIT(1),
	TRACE_HAS_TASK = BIT(2),
	TRACE_HAS_CONTEXT = BIT(3), /* EVENT_HARDIRQ and EVENT_SOFTIRQ */
	TRACE_HAS_DURATION = BIT(4),
	TRACE_HAS_SITES = BIT(5),
	TRACE_HAS_RETVAL = BIT(6),
	TRACE_HAS_ARGS = BIT(7),
	TRACE_HAS_SWITCHES = BIT(8), /* every switch of a traced task, with its time */
	TRACE_EXITS_ONLY = BIT(9), /* tracing_thresh was set */
	TRACE_ANNOTATED = BIT(10), /* inlay's own output */
	TRACE_NO_SLEEP_TIME = BIT(11), /* durations leave out time off the CPU */
	TRACE_FILTERED = BIT(12), /* recorded with -T, -N, -g or depth=: callees may be missing */
	TRACE_NO_MODULE_NAMES = BIT(13), /* a function without one may still be in a module */
	TRACE_SAMPLES_ONLY = BIT(14), /* there are no events */
};

/* Where return addresses come from. */
enum call_sites {
	CALL_SITES_AUTO,
	CALL_SITES_RETADDR,
	CALL_SITES_FUNCTION,
	CALL_SITES_INFER,
};

/* What the tracer adds to each call. All zero when not known. */
struct tracer_cost {
	double inner_ns; /* inside the call's own duration */
	double outer_ns; /* in its parent's self time */
	double error_ns; /* how far the sum of the two may be off */
};

/*
 * Whether an error is too large for the time that subtraction has left. An error is judged by the
 * cheapest calls. Where their cost varies by more than a trifle, the others tend to be further off.
 */
static inline bool subtraction_is_doubtful(double error_ns, double subtracted_ns, double left_ns)
{
	return error_ns > 0 && error_ns > left_ns / (error_ns > subtracted_ns / 50 ? 5 : 1);
}

struct module_section {
	const char *name;
	uint64_t addr;
};

/* One load of a module. */
struct module_info {
	const char *name;
	const char *build_id; /* in hex */
	uint64_t addr, size; /* 0 if not known */
	struct module_section *sections;
	size_t nr_sections;
};

/* A fact of the machine or the run, such as "cpu_model". facts.h lists the keys. */
struct fact {
	const char *key, *value;
};

struct trace_info {
	const char *name; /* for messages: the file, "standard input" or "the live trace" */
	enum trace_format format;
	const char *description; /* for people: "trace-cmd report text, xz" */
	unsigned int content; /* enum trace_content */
	enum call_sites call_sites; /* of the events' sites; AUTO if they have none */
	unsigned int nr_cpus; /* 0 if not known */
	int most_frames; /* some stack, perhaps a later one, has this many; 0 if not known */

	const char *release;
	const char *build_id; /* of vmlinux, in hex */
	uint64_t stext; /* _stext at run time, which gives the KASLR offset; 0 if not known */
	struct module_info *modules; /* grows during a live trace */
	size_t nr_modules;

	struct tracer_cost cost; /* as calibrated when recording */
	struct sampling sampling; /* beside a trace, of the untraced run before it */
	struct fact *facts;
	size_t nr_facts;
	void *stored_symbols; /* from symbols_export(); opaque to all but symbols/ */
	size_t stored_symbols_size;

	/* Final once the last event is read. */
	uint64_t nr_unmarked_lost; /* lost at no known place, so in no EVENT_LOST */
	bool losses_counted; /* nr_unmarked_lost includes each EVENT_LOST that has no count */
	uint64_t nr_unknown_lines;
	bool is_cut; /* a text ends in the middle of a line */
};

/* What event.place counts in such a trace. */
static inline const char *place_unit(const struct trace_info *info)
{
	return info->format == FORMAT_TEXT ? "line" : "byte";
}

/* The value of a fact, or NULL. */
const char *trace_info_fact(const struct trace_info *info, const char *key);
/* Adds or replaces a fact. Interns both strings. */
int trace_info_set_fact(struct trace_info *info, const char *key, const char *value);
/* Frees the arrays and the stored symbols, and zeroes @info. */
void trace_info_clear(struct trace_info *info);

#endif

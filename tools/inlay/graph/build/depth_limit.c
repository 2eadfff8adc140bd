// SPDX-License-Identifier: GPL-2.0-only
/*
 * Before Linux 6.11 each task has room for FTRACE_RETFUNC_DEPTH frames. Since then it has a shadow
 * stack of one page, and the size of a frame depends on the kernel: see kernel/trace/fgraph.c.
 */
#include "graph/build/depth_limit.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "symbols/symbols.h"
#include "trace/facts.h"
#include "util/text/prefix.h"

#define SHADOW_STACK_SIZE 4096
#define FGRAPH_ARRAY_SIZE 16

/* What decides the limit. A set of these bits is one kind of kernel. */
enum property {
	SHADOW_STACK = BIT(0), /* from 6.11 */
	TIMES_RESERVED = BIT(1), /* from 6.13: the tracer keeps its times after the frame */
	FRAME_POINTER = BIT(2), /* HAVE_FUNCTION_GRAPH_FP_TEST */
	PROFILER = BIT(3),
	NO_SLEEP_TIME = BIT(4),
	WORDS_32 = BIT(5),
	PADDED = BIT(6), /* a 64-bit time is aligned to 8 bytes */
	LARGE_PAGES = BIT(7),
	ALL_PROPERTIES = BIT(8) - 1,
};

struct knowledge {
	unsigned int known, values; /* enum property */
};

/* INT_MAX if the task's own stack would overflow first. */
static int frames_held_by(unsigned int kernel)
{
	int word = kernel & WORDS_32 ? 4 : 8, time = 8 / word;
	int frame = kernel & FRAME_POINTER ? 4 : 3, data = 0, room;

	if (!(kernel & SHADOW_STACK))
		return MIN_KERNEL_FRAMES;
	if (kernel & TIMES_RESERVED) {
		data = 1 + (kernel & NO_SLEEP_TIME ? 2 * time : time);
	} else if (kernel & LARGE_PAGES) {
		return INT_MAX;
	} else {
		frame += kernel & PROFILER ? 2 * time : time;
		frame += kernel & PADDED ? frame % time : 0;
	}
	room = SHADOW_STACK_SIZE / word - (frame + 1 + FGRAPH_ARRAY_SIZE);
	return (room - 1) / (frame + 1 + data);
}

static void learn(struct knowledge *knowledge, enum property property, bool value)
{
	knowledge->known |= property;
	knowledge->values = value ? knowledge->values | property : knowledge->values & ~property;
}

static void learn_release(struct knowledge *knowledge, const char *release)
{
	int major, minor;

	if (sscanf(release, "%3d.%3d", &major, &minor) != 2)
		return;
	learn(knowledge, SHADOW_STACK, major > 6 || (major == 6 && minor >= 11));
	learn(knowledge, TIMES_RESERVED, major > 6 || (major == 6 && minor >= 13));
}

static void learn_arch(struct knowledge *knowledge, const char *arch)
{
	learn(knowledge, WORDS_32, !strstr(arch, "64") && strcmp(arch, "s390x") != 0);
	/* On riscv and sparc it depends on the build. */
	if (!starts_with(arch, "riscv") && !starts_with(arch, "sparc"))
		learn(knowledge, FRAME_POINTER,
		      starts_with(arch, "arm") || starts_with(arch, "aarch64") ||
			      starts_with(arch, "csky"));
}

static bool has_function(struct symbols *symbols, const char *name)
{
	const struct symbol *symbol = NULL;
	struct symbols_fit fit;

	if (!symbols)
		return false;
	symbols_get_fit(symbols, &fit);
	return fit.path && !fit.guessed && !symbols_find_global(symbols, name, &symbol) && symbol;
}

static struct knowledge knowledge_of(const struct trace_info *info, struct symbols *symbols)
{
	const char *arch = trace_info_fact(info, FACT_ARCH);
	const char *config = trace_info_fact(info, FACT_CONFIG);
	struct knowledge knowledge = {};

	if (info->release)
		learn_release(&knowledge, info->release);
	if (arch)
		learn_arch(&knowledge, arch);
	if (config) {
		learn(&knowledge, PROFILER, strstr(config, "CONFIG_FUNCTION_PROFILER=y"));
		learn(&knowledge, LARGE_PAGES, !strstr(config, "CONFIG_PAGE_SIZE_4KB=y"));
	}
	/* Only inlay's own recordings have facts, and say whether sleep-time was on. */
	if (arch)
		learn(&knowledge, NO_SLEEP_TIME, info->content & TRACE_NO_SLEEP_TIME);
	/* The kernel prints return addresses from 6.13, and arguments from 6.15. */
	if (!info->release && info->format == FORMAT_TEXT &&
	    info->content & (TRACE_HAS_SITES | TRACE_HAS_ARGS))
		learn(&knowledge, TIMES_RESERVED, true);
	/* These came with the changes, also where a distribution took them into an older release. */
	if (has_function(symbols, "fgraph_reserve_data"))
		learn(&knowledge, SHADOW_STACK, true);
	if (has_function(symbols, "ftrace_graph_top_ret_addr"))
		learn(&knowledge, TIMES_RESERVED, true);
	return knowledge;
}

void depth_limit_deepen(struct depth_limit *limit, int frames)
{
	struct knowledge knowledge = knowledge_of(limit->info, limit->symbols);
	bool may_hold_more = false;

	limit->frames = frames;
	limit->nr_calls = 0;
	limit->is_limit = false;
	for (unsigned int kernel = 0; kernel <= ALL_PROPERTIES; kernel++) {
		if ((kernel & knowledge.known) != knowledge.values ||
		    (kernel & (SHADOW_STACK | TIMES_RESERVED)) == TIMES_RESERVED)
			continue;
		limit->is_limit |= frames_held_by(kernel) == frames;
		may_hold_more |= frames_held_by(kernel) > frames;
	}
	limit->is_sure = !may_hold_more;
}

void depth_limit_mark(const struct depth_limit *limit, struct call *calls)
{
	const struct trace_info *info = limit->info;

	/* inlay's own output has its marks, and nothing tells how deep its later lines go. */
	if (!limit->is_limit || limit->frames < info->most_frames ||
	    info->content & TRACE_ANNOTATED)
		return;
	call_for_each_child(call, calls) {
		if (call->depth == limit->frames - 1)
			call->frame.flags |= FRAME_AT_LIMIT;
		depth_limit_mark(limit, call->callees);
	}
}

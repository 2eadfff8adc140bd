// SPDX-License-Identifier: GPL-2.0-only
/* The names are those of the kernel's SYSCALL_DEFINE() wrappers. */
#include "analysis/errors/syscalls.h"

#include <inttypes.h>
#include <string.h>

#include "util/io/writer.h"
#include "util/text/prefix.h"

bool syscall_has_native_args(const char *name)
{
	return starts_with(name, "__x64_sys_") || starts_with(name, "__arm64_sys_");
}

bool syscall_is_entry(const char *name)
{
	/* A call without arguments has one function, which a trace may name by any of its aliases. */
	static const char *const others[] = {
		"__ia32_sys_",	       "__ia32_compat_sys_", "__x64_compat_sys_", "__do_sys_",
		"__arm64_compat_sys_", "__se_sys_",	     "__riscv_sys_",	  "__s390x_sys_",
	};

	if (!starts_with(name, "__"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (starts_with(name, others[i]))
			return true;
	}
	return syscall_has_native_args(name);
}

static bool parse(const char *text, struct syscall_event *ret)
{
	uint64_t *args = ret->args;

	text += strspn(text, "/* ");
	ret->is_exit = sscanf(text, "sys_exit: NR %ld = %" SCNd64, &ret->number, &ret->result) == 2;
	return ret->is_exit ||
	       sscanf(text,
		      "sys_enter: NR %ld (%" SCNx64 ", %" SCNx64 ", %" SCNx64 ", %" SCNx64
		      ", %" SCNx64 ", %" SCNx64,
		      &ret->number, args, args + 1, args + 2, args + 3, args + 4, args + 5) == 7;
}

bool syscall_event_read(const struct event *event, struct syscall_event *ret)
{
	struct writer text __cleanup(writer_clear) = {};
	const struct event_line *line = event->line;

	if (event->type == EVENT_TRACEPOINT &&
	    strcmp(event->tracepoint->system ?: "", "raw_syscalls") == 0)
		event->tracepoint->print(&text, event);
	else if (event->type == EVENT_COMMENT && line)
		writer_bytes(&text, line->data + line->head.start, line->len - line->head.start);
	return text.len && writer_string(&text) && parse(text.data, ret);
}

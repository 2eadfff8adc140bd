// SPDX-License-Identifier: GPL-2.0-only
/*
 * The trace puts more under a call than its code has called: an exception or a preemption may strike
 * at any instruction. Such callees get no cue.
 */
#include "infer/paths/script.h"

#include <string.h>

#include "infer/jumps.h"
#include "util/text/errnames.h"
#include "util/text/prefix.h"

static bool is_among(const char *name, const char *const *prefixes)
{
	for (; *prefixes; prefixes++) {
		if (starts_with(name, *prefixes))
			return true;
	}
	return false;
}

/* Without a site, only its name gives away a call that an exception has made. */
static bool handles_exception(const struct path_call *call)
{
	static const char *const names[] = { "do_user_addr_fault", "do_kern_addr_fault",
					     "fixup_exception",	   "do_mem_abort",
					     "do_debug_exception", NULL };

	return is_among(call->function->name, names);
}

static bool is_scheduler(const struct symbol *host)
{
	static const char *const names[] = { "__schedule", "preempt_schedule", NULL };

	return is_among(host->function->name, names);
}

/* A fault that could not be served ends in fixup_exception(), a few calls below its entry. */
static bool ends_in_fixup(const struct path_call *call, int depth)
{
	if (strcmp(call->function->name, "fixup_exception") == 0)
		return true;
	for (call = call->callees; call && depth; call = call->next) {
		if (ends_in_fixup(call, depth - 1))
			return true;
	}
	return false;
}

/* Returns the kind of cue that @callee gets, CUE_END for none, or a negative errno. */
static int kind_of(struct symbols *symbols, const struct script *script,
		   const struct path_call *callee)
{
	const struct symbol *parent = script->call->symbol;
	const struct route *route = NULL;
	int err;

	if (callee->is_tail)
		return CUE_TAIL;
	if (callee->site && callee->site->host == parent)
		return CUE_OWN;
	if (script->is_lenient)
		return CUE_END;
	if (!callee->site && !handles_exception(callee))
		return CUE_ANYWHERE;
	if (callee->site && !is_scheduler(callee->site->host)) {
		err = route_to_caller(symbols, parent, callee->site->host, false, &route);
		if (err)
			return err;
	}
	if (route)
		return CUE_BEHIND;
	return ends_in_fixup(callee, 6) ? CUE_FAULT : CUE_END;
}

int cue_find_signature(struct symbols *symbols, struct cue *cue)
{
	static const struct signature unknown;

	cue->signature = &unknown;
	return cue->call->symbol ? symbols_signature(symbols, cue->call->symbol, &cue->signature) :
				   0;
}

int cue_describe(struct symbols *symbols, struct program *program, struct cue *cue)
{
	const struct path_call *call = cue->call;
	int err = cue_find_signature(symbols, cue);

	if (call->site) {
		cue->object = code_symbol_of(call->site->host)->object;
		cue->address = code_place_of(call->site)->address;
	}
	return err || !call->symbol ? err :
				      program_routine_of(program, call->symbol, &cue->routine);
}

unsigned int cue_result_size(const struct cue *cue)
{
	struct value_type type = cue->signature->result;

	if (type.kind == VALUE_VOID)
		return 0;
	if (cue_result_has_type(cue))
		return type.size;
	/* Text gives only the low half of what looks like an error. */
	return (uint32_t)cue->call->result >= (uint32_t)-MAX_ERRNO ? 4 : 8;
}

bool cue_result_has_type(const struct cue *cue)
{
	struct value_type type = cue->signature->result;

	return type.kind != VALUE_UNKNOWN && type.size <= 8 && type.size &&
	       !(type.size & (type.size - 1));
}

int script_new(struct symbols *symbols, struct program *program, const struct path_call *call,
	       bool is_lenient, struct arena *arena, const struct script **ret)
{
	struct script *script;
	size_t count = 1;
	struct cue *cue;

	for (const struct path_call *callee = call->callees; callee; callee = callee->next)
		count++;
	script = arena_alloc(arena, sizeof(*script) + count * sizeof(*script->cues));
	if (!script)
		return -ENOMEM;
	script->call = call;
	script->is_lenient = is_lenient;

	cue = script->cues;
	for (const struct path_call *callee = call->callees; callee; callee = callee->next) {
		int kind = kind_of(symbols, script, callee), err;

		if (kind < 0)
			return kind;
		if (kind == CUE_END) {
			cue->follows_exception = true;
			continue;
		}
		cue->kind = kind;
		cue->call = callee;
		err = cue_describe(symbols, program, cue++);
		if (err)
			return err;
	}
	cue->kind = CUE_END;
	*ret = script;
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The search and the hash read each value through the same function, and so cannot disagree. */
#include "infer/paths/recorded.h"

#include "util/text/errnames.h"

#define LARGE (1ULL << 32)
/* Well below the end of user space, so that the tests against that stay decided. */
#define USER_END ((1ULL << 47) - (1 << 20))

static struct range exactly(uint64_t number, unsigned int size)
{
	return (struct range){ number & size_mask(size), 0 };
}

static const struct range large = { LARGE, -(uint64_t)MAX_ERRNO - 1 - LARGE };
/* Its low half must not pass for an error. */
static const struct range low_half = { 0, UINT32_MAX - MAX_ERRNO };

bool recorded_is_large(uint64_t number, unsigned int size)
{
	return size == 8 && number >= LARGE && (uint32_t)number <= low_half.span;
}

bool recorded_limit(struct value *value, unsigned int size, struct range range)
{
	return value_limit(value, size, range) && (!range.span || value_limit(value, 4, low_half));
}

static struct range roughly(uint64_t number, unsigned int size)
{
	return recorded_is_large(number, size) ? large : exactly(number, size);
}

unsigned int recorded_argument(const struct cue *cue, unsigned int index, struct range *ret)
{
	struct value_type type;

	if (index >= cue->signature->nr_parameters || index >= cue->call->nr_args)
		return 0;
	type = cue->signature->parameters[index].type;
	if (type.kind < VALUE_BOOL || type.kind > VALUE_POINTER || !type.size || type.size > 8 ||
	    type.size & (type.size - 1))
		return 0;
	*ret = type.kind == VALUE_POINTER ? roughly(cue->call->args[index], type.size) :
					    exactly(cue->call->args[index], type.size);
	return type.size;
}

unsigned int recorded_result(const struct cue *cue, struct range *ret)
{
	unsigned int size = cue->call->has_result ? cue_result_size(cue) : 0;

	if (size)
		*ret = roughly(cue->call->result, size);
	return size;
}

/* Of a user's address, the lowest bit that is set is kept as well, for the tests of alignment. */
struct value recorded_syscall_argument(const struct path_call *call, unsigned int index)
{
	uint64_t number = call->syscall_args[index];
	struct value value = value_unknown();

	if (!recorded_is_large(number, 8) || number > USER_END)
		return value_number(number);
	value_limit_bits(&value, number ^ (number - 1), number);
	recorded_limit(&value, 8, (struct range){ LARGE, USER_END - LARGE });
	return value;
}

static uint64_t hash_range(uint64_t hash, unsigned int size, const struct range *range)
{
	return size ? hash_pair(hash_pair(hash, range->low), range->span + size) :
		      hash_pair(hash, 0);
}

int recorded_hash(struct symbols *symbols, const struct path_call *call, uint64_t *hash)
{
	struct cue cue = { .call = call };
	struct range range;
	int err = cue_find_signature(symbols, &cue);

	if (err)
		return err;
	*hash = hash_pair(hash_pair(*hash, map_key(call->function)), map_key(call->symbol));
	*hash = hash_pair(hash_pair(*hash, map_key(call->site)),
			  call->is_tail * 2 + call->may_lack_callees);
	*hash = hash_range(*hash, recorded_result(&cue, &range), &range);
	for (unsigned int i = 0; i < call->nr_args; i++)
		*hash = hash_range(*hash, recorded_argument(&cue, i, &range), &range);
	for (const struct path_call *callee = call->callees; callee && !err; callee = callee->next)
		err = recorded_hash(symbols, callee, hash);
	*hash = hash_pair(*hash, 1);
	return err;
}

uint64_t recorded_hash_syscall(const struct path_call *call, unsigned int mask)
{
	uint64_t hash = hash_pair(mask, !call->syscall_args);

	for (unsigned int i = 0; call->syscall_args && i < NR_SYSCALL_ARGS; i++) {
		struct value value = recorded_syscall_argument(call, i);

		if (mask & BIT(i))
			hash = hash_pair(hash_pair(hash, value.known), value.bits);
	}
	return hash;
}

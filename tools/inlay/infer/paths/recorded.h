/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a search is told of the recorded values. Addresses and times differ from call to call and
 * hardly ever decide, so only their size is told. Failures that look alike then need only one search.
 */
#ifndef INLAY_INFER_PATHS_RECORDED_H
#define INLAY_INFER_PATHS_RECORDED_H

#include "infer/paths/script.h"
#include "infer/paths/value.h"

/* Whether a pointer or a result of @size bytes is told only to be large. */
bool recorded_is_large(uint64_t number, unsigned int size);
/* The range of the low bytes of an argument. Returns their number, which is 0 if nothing is told. */
unsigned int recorded_argument(const struct cue *cue, unsigned int index, struct range *ret);
/* The same for the result. */
unsigned int recorded_result(const struct cue *cue, struct range *ret);
/* As value_limit(), for such a range. */
bool recorded_limit(struct value *value, unsigned int size, struct range range);
struct value recorded_syscall_argument(const struct path_call *call, unsigned int index);

/* Mixes into *@hash all that a search is told of @call, except the arguments of a system call. */
int recorded_hash(struct symbols *symbols, const struct path_call *call, uint64_t *hash);
/* Those of them that have a bit in @mask. */
uint64_t recorded_hash_syscall(const struct path_call *call, unsigned int mask);

#endif

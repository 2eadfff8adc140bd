/* SPDX-License-Identifier: GPL-2.0-only */
/* Names for the addresses in a recording, from the lists of symbols that it carries. */
#ifndef INLAY_FORMAT_KALLSYMS_H
#define INLAY_FORMAT_KALLSYMS_H

#include "format/part/part.h"
#include "trace/refs.h"
#include "util/compiler.h"
#include "util/containers/map.h"

#define RECENT_BITS 12

/* Each record asks, so a cache of the last answer for each hash stands before the map. */
struct recent_answer {
	uint64_t addr;
	const void *ref;
};

struct kallsyms_answers {
	struct map by_addr;
	struct recent_answer recent[1 << RECENT_BITS];
};

/* Zeroed, it has no names. */
struct kallsyms {
	struct symbol_table *tables;
	size_t nr_tables, capacity;
	uint64_t time_ns; /* lists from later than this are not in force */
	struct kallsyms_answers funcs, sites;
};

/* Stands for return_to_handler, which marks a tail call. */
extern const struct site_ref kallsyms_tail_call;

/* @text must stay. Takes @owner, NULL or the memory that it lies in, even on failure. */
int kallsyms_add(struct kallsyms *names, enum symbol_list kind, uint64_t since_ns, const char *text,
		 size_t len, void *owner);
/* Puts the lists for @time_ns in force. Returns the last time for which they hold. */
uint64_t kallsyms_set_time(struct kallsyms *names, uint64_t time_ns);
bool kallsyms_empty(const struct kallsyms *names);
/* The address of a symbol of vmlinux, or 0. */
uint64_t kallsyms_address(const struct kallsyms *names, const char *symbol);
/* Frees what it holds. */
void kallsyms_clear(struct kallsyms *names);

const struct func_ref *kallsyms_resolve_func(struct kallsyms *names, uint64_t addr);
const struct site_ref *kallsyms_resolve_site(struct kallsyms *names, uint64_t addr);

static inline struct recent_answer *recent_slot(struct kallsyms_answers *answers, uint64_t addr)
{
	return &answers->recent[addr * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
}

/* An address that no list is sure of gets no name. NULL if out of memory. */
static inline const struct func_ref *kallsyms_func(struct kallsyms *names, uint64_t addr)
{
	const struct recent_answer *slot = recent_slot(&names->funcs, addr);

	return likely(slot->addr == addr && slot->ref) ? slot->ref :
							 kallsyms_resolve_func(names, addr);
}

static inline const struct site_ref *kallsyms_site(struct kallsyms *names, uint64_t addr)
{
	const struct recent_answer *slot = recent_slot(&names->sites, addr);

	return likely(slot->addr == addr && slot->ref) ? slot->ref :
							 kallsyms_resolve_site(names, addr);
}

#endif

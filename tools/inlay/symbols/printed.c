// SPDX-License-Identifier: GPL-2.0-only
/*
 * Such a text has no build ID and no sizes. What shows that the debug info is of its build is that
 * all addresses are off by one amount or, for want of addresses, that offsets lie after calls.
 */
#include "symbols/printed.h"

#include <inttypes.h>

#include "symbols/addresses.h"
#include "symbols/generated.h"
#include "symbols/state.h"

/* KASLR moves the kernel by a multiple of this: 2 MiB on x86 and arm64, and 16 KiB on s390. */
#define SLIDE_ALIGNMENT (16 << 10)
/* x86 patches a call through a thunk into a shorter one, which returns so much earlier. */
#define MAX_CALL_PADDING 4
#define X86_NOP 0x90
/* Another build is assumed once so many sites have not fit, and too few others have. */
#define MIN_MISFITS 4
#define FITS_PER_MISFIT 8
/* Each is opened to look for a name. */
#define MAX_SEARCHED_MODULES 64

enum site_fit {
	FIT_UNKNOWN, /* there is nothing to go by, and no offset */
	FIT_UNCHECKED,
	FIT_GOOD,
	FIT_BAD,
};

struct fit_tally {
	uint64_t nr_good, nr_bad;
};

static bool holds(const struct elf_symbol *symbol, uint64_t offset)
{
	return offset <= (symbol->distance ?: symbol->size);
}

#define for_each_namesake(symbol, object, name)                                               \
	for (const struct elf_symbol *(symbol) = symtab_named(&(object)->symtab, name, NULL); \
	     (symbol); (symbol) = symtab_named(&(object)->symtab, name, symbol))

static size_t count_namesakes(const struct object *object, const char *name, uint64_t offset)
{
	size_t count = 0;

	for_each_namesake(symbol, object, name) count += holds(symbol, offset);
	return count;
}

/* bpftrace and bcc name no module. *@ret stays as it is unless exactly one has the symbol. */
static int search_modules(struct kernel *kernel, const char *name, struct object **ret)
{
	const struct module_index *named = &kernel->search.debuginfo->named_modules;
	struct object *found = NULL;
	bool is_ambiguous = false;
	int err = 0;

	if (named->count > MAX_SEARCHED_MODULES)
		return 0;
	kernel->is_browsing = true;
	for (size_t i = 0; !err && i < named->count; i++) {
		struct object *object;

		err = kernel_object(kernel, named->files[i].name, 0, &object);
		if (err || !object || !symtab_named(&object->symtab, name, NULL))
			continue;
		is_ambiguous |= found && found != object;
		found = object;
	}
	kernel->is_browsing = false;
	if (found && !is_ambiguous)
		*ret = found;
	return err;
}

static enum site_fit learn_slide(struct kernel *kernel, const struct site_ref *site,
				 uint64_t *offset)
{
	const struct symtab *symtab = &kernel->vmlinux->symtab;
	const struct elf_symbol *symbol = symtab_named(symtab, site->symbol, NULL);
	bool has_offset = !(site->flags & SITE_NO_OFFSET);

	if (symtab_named(symtab, site->symbol, symbol) ||
	    (!has_offset && symbol->distance >= SLIDE_ALIGNMENT))
		return has_offset ? FIT_UNCHECKED : FIT_UNKNOWN;
	if (!has_offset)
		*offset = (site->addr - symbol->address) % SLIDE_ALIGNMENT;
	if (!holds(symbol, *offset) || (site->addr - symbol->address - *offset) % SLIDE_ALIGNMENT)
		return FIT_BAD;
	addresses_learn(kernel, site->addr, symbol->address + *offset);
	return FIT_GOOD;
}

static enum site_fit check_address(struct kernel *kernel, const struct site_ref *site,
				   uint64_t *offset)
{
	uint64_t address = addresses_translate(kernel, kernel->vmlinux, site->addr);

	if (!kernel->has_slide)
		return learn_slide(kernel, site, offset);
	for_each_namesake(symbol, kernel->vmlinux, site->symbol)
	{
		uint64_t found = address - symbol->address;

		if (site->flags & SITE_NO_OFFSET ? holds(symbol, found) : found == site->offset) {
			*offset = found;
			return FIT_GOOD;
		}
	}
	return FIT_BAD;
}

/* Such padding is the room for an alternative, which may be a call. */
static bool follows_nop(const struct object *object, uint64_t address)
{
	const uint8_t *last = image_bytes(object->image, address - 1, 1);

	return last && *last == X86_NOP;
}

/* Returns an enum site_fit, or -ENOMEM. */
static int check_call(const struct object *object, const struct site_ref *site)
{
	unsigned int machine = object->image->machine;
	uint64_t padding = machine == EM_X86_64 ? MAX_CALL_PADDING : 0;

	if ((machine != EM_X86_64 && machine != EM_AARCH64) || image_lacks_code(object->image) ||
	    !site->offset)
		return FIT_UNCHECKED;
	for_each_namesake(symbol, object, site->symbol)
	{
		for (uint64_t i = 0; holds(symbol, site->offset) && i <= padding; i++) {
			struct branch branch;

			if (branch_read(&object->symtab, &object->relocations,
					symbol->address + site->offset + i - 1, &branch))
				return -ENOMEM;
			if (branch.kind == BRANCH_CALL || branch.kind == BRANCH_INDIRECT_CALL)
				return FIT_GOOD;
		}
		if (padding && follows_nop(object, symbol->address + site->offset))
			return FIT_UNCHECKED;
	}
	return FIT_BAD;
}

static int check_site(struct kernel *kernel, const struct object *object,
		      const struct site_ref *site, bool interrupted, uint64_t *offset)
{
	if (site->addr && !object->module)
		return check_address(kernel, site, offset);
	if (site->flags & SITE_NO_OFFSET)
		return FIT_UNKNOWN;
	if (!interrupted)
		return check_call(object, site);
	/* Only a call could choose among static functions of one name. */
	return count_namesakes(object, site->symbol, site->offset) == 1 ? FIT_UNCHECKED :
									  FIT_UNKNOWN;
}

/* A few misfits prove nothing: the kernel patches its code, and unwinders make mistakes. */
static int weigh(struct symbols *symbols, const struct object *object, const struct site_ref *site,
		 bool fits)
{
	struct fit_tally *tally = map_get_or_new(&symbols->printed_fits, map_key(object), 0,
						 &symbols->arena, sizeof(*tally));
	char reason[512];

	if (!tally)
		return -ENOMEM;
	tally->nr_good += fits;
	tally->nr_bad += !fits;
	symbols->kernel.fit.nr_printed_checked += fits && !object->module;
	symbols->kernel.fit.nr_printed_misfits += !fits && !object->module;
	if (fits || tally->nr_bad < MIN_MISFITS ||
	    FITS_PER_MISFIT * tally->nr_bad <= tally->nr_good)
		return 0;
	snprintf(reason, sizeof(reason),
		 "%" PRIu64 " of the first %" PRIu64
		 " frames do not fit its code, the last in %.256s",
		 tally->nr_bad, tally->nr_bad + tally->nr_good, site->symbol);
	return kernel_mismatch(&symbols->kernel, object, reason);
}

int symbols_complete_site(struct symbols *symbols, const struct site_ref *site, bool interrupted,
			  struct site_ref *ret)
{
	struct kernel *kernel = &symbols->kernel;
	bool has_offset = !(site->flags & SITE_NO_OFFSET);
	struct object *object;
	int err, fit;

	*ret = (struct site_ref){ site->symbol, site->module, site->offset, .addr = site->addr };
	if (site->flags & SITE_SOURCE_NAME && !site->module && kernel->has_slide)
		*ret = (struct site_ref){ .addr = site->addr };
	if (!ret->symbol || is_generated(site->symbol, site->module))
		return ret->symbol || ret->addr;
	if (!has_offset && !site->addr)
		return 0;

	err = kernel_object(kernel, site->module, 0, &object);
	if (!err && !site->module && !(object && symtab_named(&object->symtab, site->symbol, NULL)))
		err = search_modules(kernel, site->symbol, &object);
	if (err || !object || !symtab_named(&object->symtab, site->symbol, NULL))
		return err;
	ret->module = object->module;

	fit = check_site(kernel, object, site, interrupted, &ret->offset);
	if (fit < 0)
		return fit;
	if (fit == FIT_GOOD || (fit == FIT_BAD && !(site->flags & SITE_SOURCE_NAME)))
		err = weigh(symbols, object, site, fit == FIT_GOOD);
	if (err)
		return err;
	if (fit != FIT_BAD)
		return fit != FIT_UNKNOWN;
	ret->addr = 0;
	return has_offset && kernel->config->force;
}

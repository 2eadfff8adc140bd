// SPDX-License-Identifier: GPL-2.0-only
#include "stacks/entry_code.h"

#include <fnmatch.h>

#define EXCEPTION ENTRY_SAVES_REGISTERS
#define INTERRUPT (ENTRY_SAVES_REGISTERS | ENTRY_INTERRUPT)

/* The first that matches counts. */
static const struct {
	const char *pattern;
	unsigned int traits;
} entries[] = {
	/* x86 from Linux 5.8. */
	{ "asm_sysvec_*", INTERRUPT },
	{ "asm_common_interrupt", INTERRUPT },
	{ "asm_spurious_interrupt", INTERRUPT },
	{ "asm_exc_nmi", INTERRUPT },
	{ "end_repeat_nmi", INTERRUPT },
	{ "asm_exc_*", EXCEPTION },
	/* With FRED, all come in through the first. */
	{ "asm_fred_entrypoint_kernel", EXCEPTION },
	{ "fred_sysvec_*", ENTRY_INTERRUPT },
	{ "common_interrupt", ENTRY_INTERRUPT },

	/* x86 before that. */
	{ "ret_from_intr", INTERRUPT },
	{ "apic_timer_interrupt", INTERRUPT },
	{ "reschedule_interrupt", INTERRUPT },
	{ "call_function*_interrupt", INTERRUPT },
	{ "irq_work_interrupt", INTERRUPT },
	{ "page_fault", EXCEPTION },
	{ "async_page_fault", EXCEPTION },

	/* arm64. */
	{ "el[01][ht]_[36][24]_[if][ri]q", INTERRUPT },
	{ "el1h_64_sync", EXCEPTION },
	{ "el1h_64_error", EXCEPTION },
	{ "el[01]_irq", INTERRUPT },
	{ "el1_sync", EXCEPTION },
};

unsigned int entry_code_traits(const char *symbol)
{
	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		if (!fnmatch(entries[i].pattern, symbol, 0))
			return entries[i].traits;
	}
	return 0;
}

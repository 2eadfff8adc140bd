// SPDX-License-Identifier: GPL-2.0-only
#include "input/binary/pairing.h"

#include "format/ringbuf/record_format.h"
#include "support/tap.h"

#define UNLOCK 0x1000
#define IN_INTERRUPT_EXIT 0x2000
#define IN_TASK 0x3000

/* As Linux 7.3 writes it when an interrupt strikes while the task's record is being reserved. */
int main(void)
{
	struct pending_sites *pending __cleanup(memory_release) = NULL;
	struct site_record nested = {
		.func = UNLOCK, .time = 10, .stretch = 1, .retaddr = IN_INTERRUPT_EXIT
	};
	struct site_record stopped = {
		.func = UNLOCK, .time = 10, .stretch = 1, .retaddr = IN_TASK
	};
	struct site_record entry = { .func = UNLOCK, .time = 15, .stretch = 1 };

	is_int(pairing_offer(&pending, COMMON_FLAG_IRQS_OFF, &nested) ?:
		       pairing_offer(&pending, 0, &stopped),
	       0, "both records are kept");
	is_int(pairing_take(pending, COMMON_FLAG_IRQS_OFF, &entry), IN_INTERRUPT_EXIT,
	       "an interrupt's call does not take the site of the call that it stopped");
	entry.time = 30;
	is_int(pairing_take(pending, 0, &entry), IN_TASK, "which keeps its own");
	return done_testing();
}

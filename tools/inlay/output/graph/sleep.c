// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/sleep.h"

#include "util/text/units.h"

void waker_print(struct writer *out, const struct waker *waker)
{
	if (waker->kind == WAKER_TASK)
		writer_printf(out, "%s-%d", waker->comm ?: "<...>", waker->pid);
	else
		writer_printf(out, "%s on CPU %u",
			      waker->kind == WAKER_HARDIRQ ? "an interrupt" : "a softirq",
			      waker->cpu);
	if (waker->function)
		writer_printf(out, " in %s", waker->function);
}

void sleep_print(struct writer *out, const struct sleep *sleep)
{
	if (sleep->waker.kind == WAKER_UNKNOWN) {
		writer_printf(out, "off the CPU for %s, and no wake-up was recorded",
			      format_ns(sleep->asleep_ns).text);
		return;
	}
	writer_printf(out, "slept %s, woken by ", format_ns(sleep->asleep_ns).text);
	waker_print(out, &sleep->waker);
	writer_printf(out, ", then waited %s for a CPU", format_ns(sleep->runnable_ns).text);
}

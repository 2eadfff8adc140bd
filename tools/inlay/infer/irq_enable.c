// SPDX-License-Identifier: GPL-2.0-only
#include "infer/irq_enable.h"

#include <string.h>

#include "infer/site_question.h"
#include "symbols/kernel.h"
#include "symbols/object.h"

/* After sti, x86 runs one more instruction before it takes the interrupt. Few are longer. */
#define X86_DISTANCE 10
#define OTHER_DISTANCE 4

/* These are inlined on every architecture, and say more than the code, which the kernel patches. */
static bool enables_irqs(const struct inlined *inlined)
{
	static const char *const names[] = {
		"arch_local_irq_enable",
		"arch_local_irq_restore",
		"local_daif_restore",
		"local_daif_inherit",
	};

	for (; inlined; inlined = inlined->outer) {
		for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
			if (strcmp(names[i], inlined->function->name) == 0)
				return true;
		}
	}
	return false;
}

static int look_back(struct object *object, const struct place *place)
{
	unsigned int distance = object->image->machine == EM_X86_64 ? X86_DISTANCE : OTHER_DISTANCE;
	uint64_t address = code_place_of(place)->address;

	for (unsigned int back = 0; back <= distance; back++) {
		const struct place *before;
		int err = object_place_at(object, address - back, &before);

		if (err || !before || before->host != place->host)
			return err;
		if (enables_irqs(before->inlined))
			return true;
	}
	return false;
}

int follows_irq_enable(struct symbols *symbols, const struct site_ref *site,
		       const struct place *place)
{
	struct object *object = kernel_object_of(symbols_kernel(symbols), place->host);
	struct question question;
	int follows = site_question(QUESTION_IRQ_ENABLE, site, place, place->host, &question);

	if (follows)
		return follows;
	/* Only a yes is stored. */
	if (symbols_recall(symbols, &question))
		return true;
	follows = object ? look_back(object, place) : false;
	if (follows > 0 && !symbols_remember(symbols, &question, NULL, 0))
		return -ENOMEM;
	return follows;
}

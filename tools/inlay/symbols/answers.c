// SPDX-License-Identifier: GPL-2.0-only
/* Keeps answers by the symbol and the function that they are about. */
#include "symbols/answers.h"

#include "symbols/state.h"

static const void *key_of(const struct question *question)
{
	return question->func ? (const void *)question->func : question->other;
}

const struct answer *symbols_recall(const struct symbols *symbols, const struct question *question)
{
	if (symbols_is_stale(symbols, question->symbol))
		return NULL;
	return ordered_map_get(&symbols->answers, question->symbol, key_of(question));
}

const struct answer *symbols_remember(struct symbols *symbols, const struct question *question,
				      const struct place *const *places, size_t count)
{
	struct answer *answer = arena_alloc(&symbols->arena,
					    sizeof(*answer) + count * sizeof(*places));

	if (!answer ||
	    ordered_map_put(&symbols->answers, question->symbol, key_of(question), answer))
		return NULL;
	answer->question = *question;
	for (; answer->nr_places < count; answer->nr_places++)
		answer->places[answer->nr_places] = places[answer->nr_places];
	return answer;
}

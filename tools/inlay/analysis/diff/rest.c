// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most functions have too few samples to show a change alone, though a whole branch of them may have
 * changed. So neighbours in the call tree are pooled into slices of like weight, and each slice has
 * one vote on the ratio of the sides. A function that has most of the time has one vote too.
 */
#include "analysis/diff/rest.h"

#include <errno.h>

#include "util/stats.h"

#define MOST_SLICES 40
#define FEWEST_SLICES 8
/* With this many samples, on both sides together, a count is about normal. */
#define ENOUGH_SAMPLES 40
/* A function or a slice that is so many deviations from the rest is no part of it. */
#define APART_SIGMAS 3
/* The unevenness is such that nine busy functions in ten lie where normal values would. */
#define USUAL_SHARE 0.9
#define FEWEST_BUSY 10
#define MOST_UNEVENNESS 2
/* A machine that is twice as slow is not so evenly: functions stray by at least this share of that. */
#define UNEVEN_DRIFT 0.2

struct tree_slice {
	double value[NR_SIDES];
	double variance; /* of the difference, judging by its functions' noise */
	bool stands_apart;
};

/* A function that has samples. */
struct member {
	struct row *row;
	double nr_samples;
	uint32_t place; /* of its heaviest stack */
	double heaviest;
	struct tree_slice *slice;
};

struct rest_search {
	struct comparison *comparison;
	struct member *members;
	size_t nr_members;
	struct tree_slice *slices;
	size_t nr_slices;
	double *scratch;
};

static void search_clear(struct rest_search *search)
{
	free(search->members);
	free(search->slices);
	free(search->scratch);
}

static int order_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare(a->place, b->place);
}

/* The members start out in the places of their identities. */
static void list_members(struct rest_search *search)
{
	const struct comparison *comparison = search->comparison;
	const double *grain = comparison->samples.grain;

	for (size_t i = 1; i < comparison->match.nr_nodes; i++) {
		const struct match_node *node = comparison->match.nodes[i];
		struct member *member = &search->members[node->identity->id];
		double weight = 0;

		for (size_t run = 0; run < experiment_size(&comparison->experiment); run++)
			weight += node->runs[run].self;
		if (node->owner == node && weight > member->heaviest)
			*member = (struct member){ comparison->row_of[node->identity->id],
						   .place = node->id, .heaviest = weight };
	}
	for (size_t id = 0; id < comparison->match.identities.count; id++) {
		struct member member = search->members[id];

		if (!member.row)
			continue;
		for_each_side(side)
			member.nr_samples += member.row->typical.self[side] / grain[side];
		search->members[search->nr_members++] = member;
	}
	array_sort(search->members, search->nr_members, sizeof(*search->members), order_members);
}

/* The samples of a slice, if a function that has more is a slice by itself. */
static double slice_size(const struct rest_search *search)
{
	double size = INFINITY, larger;

	do {
		larger = size;
		size = 0;
		for (size_t i = 0; i < search->nr_members; i++)
			size += fmin(search->members[i].nr_samples, larger) / MOST_SLICES;
	} while (size > ENOUGH_SAMPLES && size < 0.99 * larger);
	return fmax(size, ENOUGH_SAMPLES);
}

static void cut_slices(struct rest_search *search)
{
	double size = slice_size(search), filled = 0, left = 0;
	struct tree_slice *open = NULL;

	for (size_t i = 0; i < search->nr_members; i++)
		left += search->members[i].nr_samples < size ? search->members[i].nr_samples : 0;
	for (size_t i = 0; i < search->nr_members; i++) {
		struct member *member = &search->members[i];

		if (member->nr_samples >= size) {
			member->slice = &search->slices[search->nr_slices++];
		} else {
			if (!open || (filled >= size && left >= size / 2)) {
				open = &search->slices[search->nr_slices++];
				filled = 0;
			}
			member->slice = open;
			filled += member->nr_samples;
			left -= member->nr_samples;
		}
		for_each_side(side)
			member->slice->value[side] += member->row->typical.self[side];
	}
}

/* Half a sample on each side keeps this finite. */
static double log_ratio(const struct rest_search *search, const struct tree_slice *slice)
{
	const double *grain = search->comparison->samples.grain;

	return log((slice->value[SIDE_NEW] + grain[SIDE_NEW] / 2) /
		   (slice->value[SIDE_BASE] + grain[SIDE_BASE] / 2));
}

static double usual_ratio(const struct rest_search *search)
{
	for (size_t i = 0; i < search->nr_slices; i++)
		search->scratch[i] = log_ratio(search, &search->slices[i]);
	return exp(stats_median(search->scratch, search->nr_slices));
}

/* A slice has to stand out from the other slices, and from its own noise. */
static void mark_slices(const struct rest_search *search, double ratio)
{
	const struct experiment *experiment = &search->comparison->experiment;
	double sigma;

	for (const struct member *at = search->members; at < search->members + search->nr_members;
	     at++) {
		struct variance own = sample_noise_variance(experiment, &at->row->typical, ratio);

		at->slice->variance += own.chance + own.lasting;
	}
	for (size_t i = 0; i < search->nr_slices; i++)
		search->scratch[i] = fabs(log_ratio(search, &search->slices[i]) - log(ratio));
	sigma = STATS_SIGMA_PER_MAD * stats_median(search->scratch, search->nr_slices);

	for (struct tree_slice *at = search->slices; at < search->slices + search->nr_slices;
	     at++) {
		double delta = at->value[SIDE_NEW] / ratio - at->value[SIDE_BASE];

		at->stands_apart = fabs(log_ratio(search, at) - log(ratio)) >
					   APART_SIGMAS * sigma &&
				   fabs(delta) > APART_SIGMAS * sqrt(at->variance);
	}
}

static double usual_dispersion(const struct rest_search *search)
{
	size_t count = 0;

	for (size_t i = 0; i < search->nr_members; i++) {
		const struct typical *typical = &search->members[i].row->typical;

		if (search->members[i].nr_samples >= ENOUGH_SAMPLES && typical->freedom)
			search->scratch[count++] = typical->chi_squared / typical->freedom;
	}
	return count < FEWEST_BUSY ? 1 : fmax(stats_median(search->scratch, count), 1);
}

/* Whether the noise accounts for how the busy functions differ, or they are too few to tell. */
static bool noise_suffices(const struct rest_search *search, double ratio)
{
	size_t nr_busy = 0, nr_far = 0;

	for (size_t i = 0; i < search->nr_members; i++) {
		const struct member *member = &search->members[i];

		if (member->nr_samples < ENOUGH_SAMPLES)
			continue;
		nr_busy++;
		nr_far += fabs(sample_noise_score(&search->comparison->experiment,
						  &member->row->typical, ratio)) > STATS_NORMAL_90;
	}
	return nr_busy < FEWEST_BUSY || (double)nr_far <= ceil((1 - USUAL_SHARE) * (double)nr_busy);
}

static double fit_unevenness(const struct rest_search *search, double ratio)
{
	double *unevenness = &search->comparison->samples.unevenness;
	double least = 0, most = MOST_UNEVENNESS;

	while (most - least > 0.001) {
		*unevenness = (least + most) / 2;
		*(noise_suffices(search, ratio) ? &most : &least) = *unevenness;
	}
	return least;
}

double rest_unevenness(const struct rest *rest, double drift, double stalls)
{
	return fmax(rest->unevenness,
		    UNEVEN_DRIFT * fmax(fabs(log(drift)), fabs(log(drift * stalls))));
}

static void sum_rest(const struct rest_search *search, struct rest *rest)
{
	const struct experiment *experiment = &search->comparison->experiment;
	double value[NR_SIDES] = {}, variance = 0;

	for (size_t i = 0; i < search->nr_members; i++) {
		struct row *row = search->members[i].row;
		struct variance own = sample_noise_variance(experiment, &row->typical, rest->ratio);

		row->stands_apart = search->members[i].slice->stands_apart ||
				    fabs(sample_noise_score(experiment, &row->typical,
							    rest->ratio)) > APART_SIGMAS;
		if (row->stands_apart)
			continue;
		variance += own.chance + own.lasting;
		for_each_side(side)
			value[side] += row->typical.self[side];
	}
	rest->found = value[SIDE_BASE] > 0 && value[SIDE_NEW] > 0;
	rest->ratio = rest->found ? value[SIDE_NEW] / value[SIDE_BASE] : 1;
	rest->error = rest->found ? sqrt(variance) / value[SIDE_BASE] : 0;
}

int rest_find(struct comparison *comparison, double stalls, struct rest *ret)
{
	size_t room = comparison->match.identities.count + 1;
	struct rest_search search __cleanup(search_clear) = {
		.comparison = comparison,
		.members = calloc(room, sizeof(struct member)),
		.slices = calloc(room, sizeof(struct tree_slice)),
		.scratch = calloc(room, sizeof(double)),
	};

	if (!search.members || !search.slices || !search.scratch)
		return -ENOMEM;
	list_members(&search);
	comparison->samples.dispersion = usual_dispersion(&search);
	cut_slices(&search);
	*ret = (struct rest){ .ratio = 1 };
	if (search.nr_slices < FEWEST_SLICES)
		return 0;

	ret->ratio = usual_ratio(&search);
	ret->unevenness = fit_unevenness(&search, ret->ratio);
	comparison->samples.unevenness = rest_unevenness(ret, ret->ratio / comparison->work_ratio,
							 stalls);
	mark_slices(&search, ret->ratio);
	sum_rest(&search, ret);
	return 0;
}

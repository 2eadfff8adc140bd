/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures that samples give a row, whatever it stands for. */
#ifndef INLAY_OUTPUT_PROFILE_SAMPLED_H
#define INLAY_OUTPUT_PROFILE_SAMPLED_H

#include "output/provenance.h"
#include "trace/metric.h"
#include "util/text/json.h"
#include "util/text/units.h"

#define IPC_FOOTNOTE "# IPC is instructions per cycle; ? marks one from too few samples to trust\n"

/* Only if metrics_have_ipc(). */
struct quantity format_ipc(const struct metric_set *metrics, const struct metric_value *values,
			   bool total);

/* The numbers of samples, the counters, and instructions per cycle. */
void sampled_write_figures(struct json *json, const struct metric_set *metrics,
			   const struct metric_value *values);
/* How the run was sampled, and what was lost. */
void sampled_write_run(struct json *json, const struct provenance *run);

#endif

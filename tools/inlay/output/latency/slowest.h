/* SPDX-License-Identifier: GPL-2.0-only */
/* The slowest calls: for each, a line that says how long, who, where and when, then its graph. */
#ifndef INLAY_OUTPUT_LATENCY_SLOWEST_H
#define INLAY_OUTPUT_LATENCY_SLOWEST_H

#include "analysis/latency/slowest.h"
#include "output/graph/printer.h"

/* @slowest must be sorted. */
int slowest_write(const struct graph_printer_config *config, const struct slowest *slowest);

#endif

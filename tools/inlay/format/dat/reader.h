/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a recording of a trace.dat, from trace-cmd or from inlay. */
#ifndef INLAY_FORMAT_DAT_READER_H
#define INLAY_FORMAT_DAT_READER_H

#include "format/recording.h"

/* Reads the metadata into @recording, and picks the instances to read. Reports its errors. */
int dat_open(struct recording *recording);

#endif

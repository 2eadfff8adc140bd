/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Prints a trace event by its "print fmt". That is a small program from the file, which
 * libtraceevent runs on the record without checking either, so this is done in a child process.
 */
#ifndef INLAY_FORMAT_RECORD_PRINTER_H
#define INLAY_FORMAT_RECORD_PRINTER_H

#include "format/recording.h"

struct record_printer;

/*
 * Appends "NAME: TEXT", or only the name if the record cannot be printed. *@printer starts as NULL,
 * and keeps the process for the next record.
 */
void record_print(struct record_printer **printer, struct recording *recording,
		  const struct raw_record *record, struct writer *out);
/* Accepts NULL. */
void record_printer_free(struct record_printer *printer);

#endif

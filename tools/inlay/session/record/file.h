/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of one recording: FILE.part while it runs, then FILE, and the earlier one as FILE.old. */
#ifndef INLAY_SESSION_RECORD_FILE_H
#define INLAY_SESSION_RECORD_FILE_H

#include "util/compiler.h"

struct record_file {
	const char *path;
	char *part_path; /* NULL in a zeroed file */
	int part_fd;
};

/* Creates an empty FILE.part. All of these report their errors. */
int record_file_open(struct record_file *file, const char *path);
/* Makes FILE of FILE.part, which stays if that fails. See dat_write() for @cmdlines. */
int record_file_commit(struct record_file *file, const char *cmdlines);
/* Removes a FILE.part that nothing was recorded in. */
void record_file_remove(const struct record_file *file);
/* Usable as a guard. */
void record_file_close(struct record_file *file);

/* Renames @path, if it exists, to PATH.old. */
int record_file_retire(const char *path);

#endif

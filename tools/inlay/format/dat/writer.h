/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a trace.dat of version 6, which every trace-cmd reads, from a .part. */
#ifndef INLAY_FORMAT_DAT_WRITER_H
#define INLAY_FORMAT_DAT_WRITER_H

/*
 * @part_fd is a stream that part/chunks.h made, and @dat_fd an empty regular file. @cmdlines is
 * text as in saved_cmdlines, for trace-cmd to name the tasks by. Returns 0, -EINVAL if the stream
 * is damaged or has no layout, or another negative errno. The caller reports the failure.
 */
int dat_write(int part_fd, const char *cmdlines, int dat_fd);

#endif

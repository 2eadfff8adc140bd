/* SPDX-License-Identifier: GPL-2.0-only */
/* The file behind an image, in a form that libelf and libdwfl can read. */
#ifndef INLAY_SYMBOLS_ELF_IMAGE_FILE_H
#define INLAY_SYMBOLS_ELF_IMAGE_FILE_H

#include <libelf.h>

#include "util/log.h"

/* Returns a descriptor of the ELF file, unpacked if need be, or says at @level what @path is. */
int image_file_open(const char *path, enum log_level level);
/* The same, but an x86 boot image stands for the stripped vmlinux that is packed inside it. */
int image_file_open_boot(const char *path, enum log_level level);
/* Returns a descriptor of a copy in which no section has an address, or -1 and errno. */
int image_file_without_addresses(Elf *elf);

#endif

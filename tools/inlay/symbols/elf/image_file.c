// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/elf/image_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "util/io/decompress.h"
#include "util/io/file.h"
#include "util/io/stream.h"

/* Enough for the magic numbers of boot images. */
#define HEAD_SIZE 1024

static int take_fd(int *guarded)
{
	int fd = *guarded;

	*guarded = -1;
	return fd;
}

static bool is_boot_image(const char *head)
{
	bool x86 = memcmp(head + 0x202, "HdrS", 4) == 0;
	bool arm64 = memcmp(head + 0x38, "ARM\x64", 4) == 0;
	bool efi_zboot = memcmp(head, "MZ", 2) == 0 && memcmp(head + 4, "zimg", 4) == 0;

	return x86 || arm64 || efi_zboot;
}

static int refuse_errno(const char *path, enum log_level level)
{
	int err = errno;

	log_message(level, "%s: %s", path, log_strerror(err));
	return -err;
}

static int check_elf(int fd, const char *path, enum log_level level)
{
	char head[HEAD_SIZE] = {};

	if (pread(fd, head, sizeof(head), 0) < 0)
		return refuse_errno(path, level);
	if (memcmp(head, ELFMAG, SELFMAG) == 0)
		return 0;
	log_message(
		level,
		"%s: %s\nuse the vmlinux or .ko from the build tree, or from the kernel's debug package",
		path,
		is_boot_image(head) ?
			"this is a boot image (bzImage, vmlinuz), which has no debug info" :
			"not an ELF file");
	return -ENOEXEC;
}

/* Swaps a compressed file for a plain copy. */
static int unpack(int *fd, const char *path, enum log_level level)
{
	struct stream *stream __cleanup(stream_release) = NULL;
	char magic[COMPRESSION_MAGIC_SIZE] = {};
	enum log_level saved;
	int plain;

	if (pread(*fd, magic, sizeof(magic), 0) < 0)
		return refuse_errno(path, level);
	if (compression_detect(magic, sizeof(magic)) == COMPRESSION_NONE)
		return 0;
	/* A stream reports every error, which a quiet search must not. */
	saved = log_set_level(LOG_SILENT);
	log_set_level(saved >= level ? saved : LOG_SILENT);
	plain = stream_open(path, &stream) ?: stream_to_fd(stream);
	log_set_level(saved);
	if (plain < 0)
		return plain;
	close(*fd);
	*fd = plain;
	return 0;
}

int image_file_open(const char *path, enum log_level level)
{
	/* O_NONBLOCK: a FIFO must not keep us waiting. */
	int fd __cleanup(fd_release) = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	int err;

	if (fd < 0 || fstat(fd, &status))
		return refuse_errno(path, level);
	if (!S_ISREG(status.st_mode)) {
		log_message(level, "%s: not a regular file\nname the vmlinux or .ko itself", path);
		return -ENOEXEC;
	}
	err = unpack(&fd, path, level) ?: check_elf(fd, path, level);
	return err ?: take_fd(&fd);
}

int image_file_without_addresses(Elf *elf)
{
	int fd __cleanup(fd_release) = memfd_create("module", MFD_CLOEXEC);
	bool wide = gelf_getclass(elf) == ELFCLASS64;
	size_t field = wide ? offsetof(Elf64_Shdr, sh_addr) : offsetof(Elf32_Shdr, sh_addr);
	size_t stride = gelf_fsize(elf, ELF_T_SHDR, 1, EV_CURRENT), size, count;
	const char *file = elf_rawfile(elf, &size);
	const uint64_t zero = 0;
	GElf_Ehdr header;

	if (fd < 0 || !gelf_getehdr(elf, &header) || elf_getshdrnum(elf, &count) ||
	    file_write_all(fd, file, size))
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (pwrite(fd, &zero, wide ? 8 : 4, header.e_shoff + i * stride + field) < 0)
			return -1;
	}
	return take_fd(&fd);
}

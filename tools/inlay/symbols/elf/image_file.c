// SPDX-License-Identifier: GPL-2.0-only
/* Unpacks compressed files and boot images, and tells what a file is if it is not ELF. */
#include "symbols/elf/image_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "format/bytes.h"
#include "util/io/decompress.h"
#include "util/io/file.h"
#include "util/io/stream.h"

/* Enough for the magic numbers of boot images. */
#define HEAD_SIZE 1024
/* Of a bzImage: see the kernel's Documentation/arch/x86/boot.rst. */
#define SECTOR_SIZE 512
#define SETUP_SECTS 0x1f1
#define SETUP_MAGIC 0x202
#define PAYLOAD_OFFSET 0x248
#define PAYLOAD_LENGTH 0x24c

static int take_fd(int *guarded)
{
	int fd = *guarded;

	*guarded = -1;
	return fd;
}

static bool is_boot_image(const char *head)
{
	bool x86 = memcmp(head + SETUP_MAGIC, "HdrS", 4) == 0;
	bool arm64 = memcmp(head + 0x38, "ARM\x64", 4) == 0;
	bool efi_zboot = memcmp(head, "MZ", 2) == 0 && memcmp(head + 4, "zimg", 4) == 0;

	return x86 || arm64 || efi_zboot;
}

static int refuse_errno(const char *path, enum log_level level)
{
	int err = errno;

	log_message(level, "%s: %s", path, strerror(err));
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
	plain = stream_open(path, &stream);
	if (!plain)
		plain = stream_to_fd(stream);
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
	err = unpack(&fd, path, level);
	if (!err)
		err = check_elf(fd, path, level);
	return err ? err : take_fd(&fd);
}

static int open_payload(int fd, const uint8_t *head, const char *path, enum log_level level)
{
	int copy __cleanup(fd_release) = memfd_create("payload", MFD_CLOEXEC);
	off_t start = (head[SETUP_SECTS] + 1L) * SECTOR_SIZE + load32(head + PAYLOAD_OFFSET, false);
	size_t size = load32(head + PAYLOAD_LENGTH, false);
	char magic[COMPRESSION_MAGIC_SIZE] = {}, name[32];

	if (copy < 0 || pread(fd, magic, sizeof(magic), start) < 0)
		return refuse_errno(path, level);
	/* The build appends the plain size, unless the format ends with it anyway. */
	if (compression_detect(magic, sizeof(magic)) != COMPRESSION_GZIP)
		size -= min(size, sizeof(uint32_t));
	if (sendfile(copy, fd, &start, size) < 0)
		return refuse_errno(path, level);
	snprintf(name, sizeof(name), "/proc/self/fd/%d", copy);
	return image_file_open(name, level);
}

int image_file_open_boot(const char *path, enum log_level level)
{
	int fd __cleanup(fd_release) = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint8_t head[HEAD_SIZE];

	if (fd >= 0 && pread(fd, head, sizeof(head), 0) == sizeof(head) &&
	    memcmp(head + SETUP_MAGIC, "HdrS", 4) == 0)
		return open_payload(fd, head, path, level);
	return image_file_open(path, level);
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

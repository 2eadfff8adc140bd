// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/writer.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "util/io/file.h"

struct part_writer {
	int fd;
	pthread_mutex_t lock; /* held for a whole chunk, so that the file never has a hole */
	_Atomic uint64_t size;
	int broken; /* a failed chunk could not be taken back */
};

int part_writer_new(int fd, struct part_writer **ret)
{
	uint8_t signature[PART_SIGNATURE_SIZE];
	int err;

	part_signature_encode(PART_VERSION, signature);
	err = file_write_all(fd, signature, sizeof(signature));
	if (err)
		return err;
	return part_writer_resume(fd, ret);
}

int part_writer_resume(int fd, struct part_writer **ret)
{
	off_t size = lseek(fd, 0, SEEK_END);
	struct part_writer *part;

	if (size < 0)
		return -errno;
	part = calloc(1, sizeof(*part));
	if (!part)
		return -ENOMEM;
	part->fd = fd;
	part->size = size;
	pthread_mutex_init(&part->lock, NULL);
	*ret = part;
	return 0;
}

void part_writer_free(struct part_writer *part)
{
	if (!part)
		return;
	pthread_mutex_destroy(&part->lock);
	free(part);
}

uint64_t part_writer_size(const struct part_writer *part)
{
	return part->size;
}

int part_writer_append(struct part_writer *part, struct chunk_header header, const void *data,
		       size_t len)
{
	uint8_t bytes[CHUNK_HEADER_SIZE];
	int err;

	if (len > UINT32_MAX)
		return -EFBIG;
	header.size = len;
	chunk_header_encode(&header, bytes);

	pthread_mutex_lock(&part->lock);
	err = part->broken;
	if (!err)
		err = file_write_all(part->fd, bytes, sizeof(bytes));
	if (!err)
		err = file_write_all(part->fd, data, len);

	if (!err)
		part->size += sizeof(bytes) + len;
	else if (ftruncate(part->fd, part->size) || lseek(part->fd, part->size, SEEK_SET) < 0)
		part->broken = err;
	pthread_mutex_unlock(&part->lock);
	return err;
}

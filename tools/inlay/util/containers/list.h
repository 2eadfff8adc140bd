/* SPDX-License-Identifier: GPL-2.0-only */
/* A circular, doubly linked list whose nodes lie inside their items. */
#ifndef INLAY_UTIL_CONTAINERS_LIST_H
#define INLAY_UTIL_CONTAINERS_LIST_H

#include <stdbool.h>

struct list {
	struct list *prev, *next;
};

static inline void list_init(struct list *node)
{
	node->prev = node->next = node;
}

/* For a node: whether it is in no list. */
static inline bool list_empty(const struct list *head)
{
	return head->next == head;
}

static inline void list_append(struct list *head, struct list *node)
{
	node->prev = head->prev;
	node->next = head;
	head->prev->next = node;
	head->prev = node;
}

/* Harmless for a node that is in no list. */
static inline void list_remove(struct list *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
	list_init(node);
}

#endif

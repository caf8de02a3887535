/* Microsoft's wording for blocks and for damage to them. */
#pragma once

#include "base/text.h"
#include "debug/observer.h"

/* Room for any one report about a block. A longer file name is cut. */
enum { DESCRIPTION_CAPACITY = 2048, FILE_NAME_CAPACITY = 1024 };

/* What reports say of a block, copied out so that they can be made with no lock held. */
struct block_facts {
    const void *data;
    const char *file;
    int line;
    int type;
    size_t size;
    long request;
};

/* Of a record with a broken seal, only the address is kept. */
struct block_facts facts_of(const struct debug_block *block);

/* "Free", "Normal", "CRT", "Ignore", "Client" or "Damaged". */
const char *type_name(int type);

/* "file(line)", for a block that has a file. */
void describe_origin(struct text *text, const struct block_facts *facts);

/* A paragraph of its own, if the file is known. */
void describe_allocation(struct text *text, const struct block_facts *facts);

/* For an overrun, an underrun, a write after free or a damaged header. */
void describe_damage(struct text *text, enum fault_kind kind, const struct block_facts *facts);

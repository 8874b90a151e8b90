#include "xml.h"

#include <stdlib.h>

/* Readers recurse over a tree, so its depth is bounded. */
enum { PIECE_SIZE = 32 << 10, BLOCK_SIZE = 256 << 10, MAX_DEPTH = 256 };

static void refuse_doctype(void *context, const char *name, const char *system_id,
                           const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    struct xml_stream *stream = context;
    unzip_fail(stream->reader.zip,
               "its XML has a DOCTYPE, as an entity bomb does and no document may");
    XML_StopParser(stream->parser, false);
}

bool xml_open(struct xml_stream *stream, struct unzip *zip, const char *part,
              XML_StartElementHandler start, XML_EndElementHandler end,
              XML_CharacterDataHandler text) {
    *stream = (struct xml_stream){0};
    if (!unzip_reader_open(&stream->reader, zip, part))
        return false;
    if (!(stream->parser = XML_ParserCreate(NULL)))
        return unzip_no_memory(zip);
    XML_SetUserData(stream->parser, stream);
    XML_SetStartDoctypeDeclHandler(stream->parser, refuse_doctype);
    XML_SetElementHandler(stream->parser, start, end);
    XML_SetCharacterDataHandler(stream->parser, text);
    return true;
}

void xml_close(struct xml_stream *stream) {
    XML_ParserFree(stream->parser);
    unzip_reader_close(&stream->reader);
}

bool xml_feed(struct xml_stream *stream) {
    struct unzip *zip = stream->reader.zip;
    if (!stream->parser || stream->has_ended || zip->failed)
        return false;
    /* Expat scans an unfinished token anew with each piece, so those grow with it. */
    uint64_t fed = stream->reader.stream.total_out;
    XML_Index parsed = XML_GetCurrentByteIndex(stream->parser);
    uint64_t unfinished = parsed >= 0 && fed > (uint64_t)parsed ? fed - (uint64_t)parsed : 0;
    size_t size = PIECE_SIZE + (unfinished < (64 << 20) ? unfinished : 64 << 20);

    char *room = XML_GetBuffer(stream->parser, (int)size);
    if (!room)
        return unzip_no_memory(zip);
    size = unzip_read(&stream->reader, room, size);
    stream->has_ended = !stream->reader.left;
    if (zip->failed || XML_ParseBuffer(stream->parser, (int)size, stream->has_ended))
        return !zip->failed;
    if (XML_GetErrorCode(stream->parser) == XML_ERROR_NO_MEMORY)
        return unzip_no_memory(zip);
    return unzip_damaged(zip, "its XML is not well-formed");
}

struct xml_block {
    struct xml_block *next;
};

void *xml_allocate(struct xml_arena *arena, size_t size) {
    size += -size % sizeof(void *);
    if (size > arena->room_size) {
        struct xml_block *block = malloc(sizeof *block + size + BLOCK_SIZE);
        if (!block)
            return NULL;
        block->next = arena->blocks;
        *arena = (struct xml_arena){block, (char *)(block + 1), size + BLOCK_SIZE};
    }
    arena->room += size;
    arena->room_size -= size;
    return arena->room - size;
}

void xml_arena_free(struct xml_arena *arena) {
    for (struct xml_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

struct builder {
    struct xml_stream stream;
    struct xml_arena *arena;
    xml_node *open[MAX_DEPTH], **link; /* where the next element goes */
    size_t depth;
    tenon_buffer text;
};

static const char *keep(struct builder *builder, const char *text, size_t size) {
    char *copy = size ? xml_allocate(builder->arena, size + 1) : NULL;
    if (size && !copy)
        unzip_no_memory(builder->stream.reader.zip);
    if (!copy)
        return "";
    copy[size] = '\0';
    return memcpy(copy, text, size);
}

static void start_node(void *context, const char *name, const char **attributes) {
    struct builder *builder = context;
    struct unzip *zip = builder->stream.reader.zip;
    size_t count = 0;
    while (attributes[count])
        count++;
    xml_node *node = xml_allocate(builder->arena, sizeof *node + (count + 1) * sizeof(char *));
    if (builder->depth == MAX_DEPTH)
        unzip_fail(zip, "its XML is nested more than %d deep", MAX_DEPTH);
    if (!node)
        unzip_no_memory(zip);
    if (!node || zip->failed)
        return;

    name = xml_local_name(name);
    *node =
        (xml_node){keep(builder, name, strlen(name)), "", (const char **)(node + 1), NULL, NULL};
    for (size_t i = 0; i < count; i++)
        node->attributes[i] = keep(builder, attributes[i], strlen(attributes[i]));
    node->attributes[count] = NULL;
    *builder->link = builder->open[builder->depth++] = node;
    builder->link = &node->first;
    builder->text.size = 0;
}

static void end_node(void *context, const char *name) {
    (void)name;
    struct builder *builder = context;
    if (builder->text.failed)
        unzip_no_memory(builder->stream.reader.zip);
    if (builder->stream.reader.zip->failed)
        return;
    xml_node *node = builder->open[--builder->depth];
    if (!node->first)
        node->text = keep(builder, builder->text.data, builder->text.size);
    builder->link = &node->next;
}

static void add_text(void *context, const char *text, int size) {
    tenon_buffer_append(&((struct builder *)context)->text, text, (size_t)size);
}

const xml_node *xml_load(struct xml_arena *arena, struct unzip *zip, const char *part) {
    xml_node *root = NULL;
    struct builder builder = {.arena = arena, .link = &root};
    xml_open(&builder.stream, zip, part, start_node, end_node, add_text);
    while (xml_feed(&builder.stream))
        continue;
    xml_close(&builder.stream);
    tenon_buffer_free(&builder.text);
    return zip->failed ? NULL : root;
}

const xml_node *xml_child(const xml_node *node, const char *name) {
    XML_EACH(child, node)
        if (xml_is(child, name))
            return child;
    return NULL;
}

const xml_node *xml_find(const xml_node *node, const char *name) {
    XML_EACH(child, node) {
        const xml_node *found = xml_is(child, name) ? child : xml_find(child, name);
        if (found)
            return found;
    }
    return NULL;
}

static const char *attribute_of(const xml_node *node, const char *name, bool needs_prefix) {
    for (const char **pair = node ? node->attributes : NULL; pair && *pair; pair += 2) {
        const char *local = xml_local_name(*pair);
        if (!strcmp(local, name) && (local != *pair || !needs_prefix))
            return pair[1];
    }
    return "";
}

const char *xml_attribute(const xml_node *node, const char *name) {
    return attribute_of(node, name, false);
}

const char *xml_prefixed_attribute(const xml_node *node, const char *name) {
    return attribute_of(node, name, true);
}

const char *xml_value(const xml_node *node, const char *child) {
    return xml_attribute(xml_child(node, child), "val");
}

int xml_integer(const char *text, int least, int most, int otherwise) {
    if (!*text)
        return otherwise;
    long number = strtol(text, NULL, 10);
    return number < least ? least : number > most ? most : (int)number;
}

#include "tool/result.h"

#include <stdio.h>

#include "base/base64.h"
#include "tool/call.h"
#include "json/write.h"

const char *tenon_outcome_name(tenon_outcome outcome) {
#define NAME(constant, name) name,
    static const char *const names[] = {TENON_OUTCOMES(NAME)};
#undef NAME
    return names[outcome];
}

static size_t lead_size(const tenon_call *call) {
    return (size_t)snprintf(NULL, 0, TENON_FAILURE_FORMAT, tenon_tool_key(call->tool));
}

const char *tenon_failure_cause(tenon_result failure) {
    return failure.block_count ? failure.blocks[0].data.data + failure.cause_offset : "";
}

tenon_result tenon_no_memory(tenon_call *call) {
    snprintf(call->no_memory_text, sizeof call->no_memory_text,
             TENON_FAILURE_FORMAT "out of memory.%s", tenon_tool_key(call->tool),
             tenon_caveat_for(call->tool));
    call->no_memory = (tenon_block){.data = tenon_string_of(call->no_memory_text)};
    return (tenon_result){.outcome = TENON_FAILED,
                          .blocks = &call->no_memory,
                          .block_count = 1,
                          .cause_offset = lead_size(call)};
}

static tenon_result one_block(tenon_call *call, tenon_outcome outcome, tenon_block block) {
    tenon_block *copy = tenon_alloc(call, 1, sizeof *copy);
    if (!copy)
        return tenon_no_memory(call);
    *copy = block;
    return (tenon_result){.outcome = outcome, .blocks = copy, .block_count = 1};
}

tenon_result tenon_text_of(tenon_call *call, tenon_string text) {
    return one_block(call, TENON_OK, (tenon_block){.data = text});
}

tenon_result tenon_text(tenon_call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_string text = tenon_arena_vformat(&call->arena, format, values);
    va_end(values);
    return tenon_text_of(call, text);
}

tenon_string tenon_base64(tenon_call *call, tenon_string bytes) {
    tenon_buffer *base64 = tenon_call_buffer(call);
    tenon_base64_encode(base64, bytes);
    return tenon_buffer_string(base64);
}

/* A client that meets bad base64 throws the whole reply away, and tells the model nothing. */
static tenon_result encoded_block(tenon_call *call, const char *what, tenon_block block) {
    if (!tenon_is_base64(block.data))
        return tenon_fail(call, "its %s is not base64; bytes must go through tenon_base64.%s", what,
                          tenon_caveat_for(call->tool));
    return one_block(call, TENON_OK, block);
}

tenon_result tenon_image(tenon_call *call, const char *mime_type, tenon_string base64) {
    const tenon_block block = {.kind = TENON_BLOCK_IMAGE, .data = base64, .mime_type = mime_type};
    return encoded_block(call, "image", block);
}

tenon_result tenon_audio(tenon_call *call, const char *mime_type, tenon_string base64) {
    const tenon_block block = {.kind = TENON_BLOCK_AUDIO, .data = base64, .mime_type = mime_type};
    return encoded_block(call, "audio", block);
}

tenon_result tenon_text_resource(tenon_call *call, const char *uri, const char *mime_type,
                                 tenon_string text) {
    return one_block(call, TENON_OK,
                     (tenon_block){TENON_BLOCK_TEXT_RESOURCE, text, mime_type, .uri = uri});
}

tenon_result tenon_blob_resource(tenon_call *call, const char *uri, const char *mime_type,
                                 tenon_string base64) {
    const tenon_block block = {
        .kind = TENON_BLOCK_BLOB_RESOURCE, .data = base64, .mime_type = mime_type, .uri = uri};
    return encoded_block(call, "blob", block);
}

tenon_result tenon_link(tenon_call *call, const char *uri, const char *mime_type,
                        const char *name) {
    return one_block(call, TENON_OK,
                     (tenon_block){TENON_BLOCK_LINK, tenon_string_of(name), mime_type, .uri = uri});
}

tenon_result tenon_join(tenon_call *call, const tenon_result *parts, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].outcome != TENON_OK)
            return parts[i];
        total += parts[i].block_count;
    }
    tenon_block *blocks = tenon_alloc(call, total, sizeof *blocks), *next = blocks;
    if (!blocks)
        return tenon_no_memory(call);
    for (size_t i = 0; i < count; i++)
        for (size_t block = 0; block < parts[i].block_count; block++)
            *next++ = parts[i].blocks[block];
    return (tenon_result){.blocks = blocks, .block_count = total};
}

TENON_PRINTF(3, 0)
static tenon_result error_of(tenon_call *call, tenon_outcome outcome, const char *format,
                             va_list values) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, TENON_FAILURE_FORMAT, tenon_tool_key(call->tool));
    tenon_buffer_vprintf(text, format, values);
    tenon_result result =
        text->failed ? tenon_no_memory(call)
                     : one_block(call, outcome, (tenon_block){.data = tenon_buffer_string(text)});
    result.cause_offset = lead_size(call);
    return result;
}

tenon_result tenon_result_error(tenon_call *call, tenon_outcome outcome, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_result result = error_of(call, outcome, format, values);
    va_end(values);
    return result;
}

tenon_result tenon_refuse(tenon_call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_result result = error_of(call, TENON_REFUSED, format, values);
    va_end(values);
    return result;
}

tenon_result tenon_fail(tenon_call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_result result = error_of(call, TENON_FAILED, format, values);
    va_end(values);
    return result;
}

tenon_result tenon_stopped(tenon_call *call) {
    return tenon_fail(call, "it was stopped before it had finished.");
}

void tenon_result_pack(tenon_buffer *out, const tenon_result *result) {
    tenon_buffer_printf(out, "{\"outcome\":%d,\"cause\":%d,\"structured\":", (int)result->outcome,
                        (int)result->cause_offset);
    tenon_json_write_string(out, result->structured);
    tenon_buffer_puts(out, ",\"blocks\":[");
    for (size_t i = 0; i < result->block_count; i++) {
        const tenon_block *block = &result->blocks[i];
        json_write_comma(out);
        tenon_buffer_printf(out, "{\"kind\":%d,\"data\":", (int)block->kind);
        tenon_json_write_string(out, block->data);
        tenon_json_write_member(out, "mime_type", block->mime_type);
        tenon_json_write_member(out, "uri", block->uri);
        tenon_buffer_puts(out, block->from_assistant ? ",\"from_assistant\":true}" : "}");
    }
    tenon_buffer_puts(out, "]}");
}

bool tenon_result_unpack(tenon_call *call, json_t *packed, tenon_result *result) {
    int outcome, cause, kind;
    json_t *list;
    tenon_string structured;
    if (json_unpack(packed, "{s:i, s:i, s:s%, s:o}", "outcome", &outcome, "cause", &cause,
                    "structured", &structured.data, &structured.size, "blocks", &list) < 0 ||
        (unsigned)outcome > TENON_TIMED_OUT)
        return false;

    size_t count = json_array_size(list);
    tenon_block *blocks = tenon_alloc(call, count, sizeof *blocks);
    if (!blocks || (outcome != TENON_OK && count != 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        tenon_block *block = &blocks[i];
        if (json_unpack(json_array_get(list, i), "{s:i, s:s%, s?s, s?s}", "kind", &kind, "data",
                        &block->data.data, &block->data.size, "mime_type", &block->mime_type, "uri",
                        &block->uri) < 0 ||
            (unsigned)kind > TENON_BLOCK_LINK)
            return false;
        block->kind = (enum tenon_block_kind)kind;
        block->from_assistant = json_object_get(json_array_get(list, i), "from_assistant") != NULL;
    }
    *result = (tenon_result){.outcome = (tenon_outcome)outcome,
                             .blocks = blocks,
                             .block_count = count,
                             .structured = structured,
                             .cause_offset = (size_t)cause};
    return !cause || (count && (size_t)cause <= blocks[0].data.size);
}

/* expand.h - the machinery behind declare.h. Names with a double underscore are private.
 *
 * A table is expanded once for each thing that it gives. Its lower-case words are only ever pasted
 * onto a prefix, which turns each row into columns.
 */
#ifndef TENON_EXPAND_H
#define TENON_EXPAND_H

#include <tenon/descriptor.h>

/* As in declare.h. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

// clang-format off
#define TENON__SPARE __attribute__((unused))

#define TENON__ENUM(name, ...)                                                                     \
    enum name { TENON__EACH(TENON__CONSTANT, ~, __VA_ARGS__) };                                    \
    TENON__NAMES(name, enum name, 0, __VA_ARGS__)

#define TENON__ENUM_OF(name, c, ...)                                                               \
    _Static_assert(sizeof(c) == sizeof(int), #name ": " #c " must be as large as an int");         \
    TENON__NAMES(name, c, ((const int[]){TENON__EACH(TENON__VALUE, ~, __VA_ARGS__)}), __VA_ARGS__)

#define TENON__NAMES(name, c, constants, ...) typedef c tenon__c_enum_##name;                      \
    TENON__SPARE static const tenon_type tenon__enum_##name = {                                    \
        TENON__TABLE(ENUM, c, __VA_ARGS__), .values = constants,                                   \
        .names = (const char *const[]){TENON__EACH(TENON__SPELLING, ~, __VA_ARGS__)}}

#define TENON__STRUCT(name, ...)                                                                   \
    struct name { TENON__EACH(TENON__MEMBER, name, __VA_ARGS__) };                                 \
    TENON__SPARE static const tenon_type tenon__struct_##name = {                                  \
        TENON__FIELDS(STRUCT, name, __VA_ARGS__)}

#define TENON__UNION(name, ...)                                                                    \
    enum name##_tag { TENON__EACH(TENON__CONSTANT, ~, __VA_ARGS__) };                              \
    struct name { enum name##_tag tag; union { TENON__EACH(TENON__MEMBER, name, __VA_ARGS__) }; }; \
    TENON__SPARE static const tenon_type tenon__union_##name = {                                   \
        TENON__FIELDS(UNION, name, __VA_ARGS__)}

#define TENON__FORWARD(t)        static const tenon_type TENON__FORWARD_##t
#define TENON__FORWARD_struct(s) tenon__struct_##s; struct s
#define TENON__FORWARD_union(u)  tenon__union_##u; struct u

#define TENON__ALIAS(name, t)                                                                      \
    TENON__HEED(#name, TENON__ADVICE(#t, (~), TENON__TYPE_##t));                                   \
    typedef TENON__1ST(TENON__TYPE_##t) name;                                                      \
    TENON__SPARE static const tenon_type tenon__alias_##name = {TENON__INITIALIZER(TENON__TYPE_##t)}
#define TENON__INITIALIZER(...) TENON__INITIALIZER_(__VA_ARGS__, TENON__NAMED, ~, ~, (), ~)
#define TENON__INITIALIZER_(c, d, v, advice, fields, ...) TENON__OPEN fields
#define TENON__NAMED (.size = TENON__FAIL("write an enum, struct, union or type(...) as it is"))

#define TENON__TOOL(linkage, fn, clauses, ...)                                                     \
    TENON__IF_LIST(clauses, TENON__TOOL_, TENON__BARE_TOOL)(linkage, fn, clauses, __VA_ARGS__)
#define TENON__BARE_TOOL(linkage, fn, ...)                                                         \
    linkage const tenon_tool fn##_tenon__tool = {.name = #fn};                                     \
    _Static_assert(0, #fn ": write the clauses in parentheses, as (reads) or (writes, takes(args))")

/* The trampoline is the only place where a tool's types are erased; the assertion makes it safe. */
#define TENON__TOOL_(linkage, fn, clauses, ...) TENON__EACH(TENON__ROLE, fn, TENON__OPEN clauses)  \
    _Static_assert(TENON__HAS_EFFECT clauses, #fn ": write reads or writes as the first clause");  \
    TENON__NEEDS_DOC(#fn, __VA_ARGS__);                                                            \
    _Static_assert(TENON__IS(&fn, tenon_result (*)(TENON__LIST(TENON__PARAM, clauses))),           \
                   #fn ": the parameters do not match " #clauses);                                 \
    static tenon_result tenon__do_##fn(tenon_call *call, void *state, const void *args, void *out) \
    { (void)state, (void)args, (void)out; return fn(TENON__LIST(TENON__ARGUMENT, clauses)); }      \
    linkage const tenon_tool fn##_tenon__tool = {.name = #fn, .invoke = tenon__do_##fn,            \
        TENON__EACH(TENON__TRAIT, ~, TENON__OPEN clauses) .doc = "" __VA_ARGS__}

#define TENON__TOOLSET(id, clauses, ...)                                                           \
    TENON__IF_LIST(clauses, TENON__TOOLSET_, TENON__BARE_TOOLSET)(id, clauses, __VA_ARGS__,)
#define TENON__BARE_TOOLSET(id, ...)                                                               \
    _Static_assert(0, #id ": write the state and traits in parentheses, as (stateless)")

/* C11 lets a typedef repeat only unchanged, which rejects a tool that uses() some other state. */
#define TENON__TOOLSET_(id, clauses, text, ...)                                                    \
    TENON__EACH(TENON__HOOKS, id, TENON__OPEN clauses) TENON__EACH(TENON__IMPORT, ~, __VA_ARGS__)  \
    _Static_assert(0 TENON__EACH(TENON__STATES, ~, TENON__OPEN clauses) == 1,                      \
                   #id ": write one of stateless, uses(state) and opens(...) before the traits");  \
    tenon_toolset id##_toolset(TENON__EACH(TENON__GIVEN, ~, TENON__OPEN clauses));                 \
    tenon_toolset id##_toolset(TENON__EACH(TENON__GIVEN, ~, TENON__OPEN clauses)) {                \
        static const tenon_tool *const tools[] = {TENON__EACH(TENON__ENTRY, 1, __VA_ARGS__) 0};    \
        static const tenon_tool *const commands[] = {TENON__EACH(TENON__ENTRY, 2, __VA_ARGS__) 0}; \
        return (tenon_toolset){.name = #id, .doc = "" text,                                        \
            .tools = tools, .tool_count = TENON_COUNT(tools) - 1,                                  \
            .commands = commands, .command_count = TENON_COUNT(commands) - 1,                      \
            TENON__EACH(TENON__SET_TRAIT, id, TENON__OPEN clauses)}; }                             \
    TENON__EACH(TENON__SHARE, id, __VA_ARGS__) TENON__NEEDS_DOC(#id, text)

#define TENON__RENDERER(fn, type) typedef type tenon__input_of_##fn;                               \
    _Static_assert(TENON__IS(&fn, tenon_result (*)(tenon_call *, type)), #fn " must take " #type)

#define TENON__ERROR_RENDERER(fn, type, is_error)                                                  \
    TENON__SPARE static inline bool tenon__is_error_of_##fn(type error) { return is_error; }       \
    TENON__RENDERER(fn, type)

#define TENON__TRY(call, expr, explain) do {                                                       \
    _Static_assert(TENON__IS(expr, tenon__input_of_##explain), #explain " cannot render " #expr);  \
    tenon__input_of_##explain tenon__error = (expr);                                               \
    if (tenon__is_error_of_##explain(tenon__error)) return explain(call, tenon__error); } while (0)

/* Older compilers only warn when TENON_OUT points to a type that the call does not store. */
#define TENON__ANSWER(call, expr, show, explain) do { tenon__input_of_##show tenon__value = {0};   \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                               \
    _Pragma("GCC diagnostic error \"-Wpointer-sign\"")                                             \
    TENON__TRY(call, expr, explain);                                                               \
    _Pragma("GCC diagnostic pop")                                                                  \
    return show(call, tenon__value); } while (0)

/* Type words: the C type, the descriptor, what a default may be, advice if the word is a mistake,
 * and (the descriptor's initializer). */
#define TENON__TYPE_string           TENON__PLAIN(tenon_string, STRING, TEXT, )
#define TENON__TYPE_string_in(a, b)                                                                \
    TENON__PLAIN(tenon_string, STRING, TEXT, TENON__IN(integer, a, b))
#define TENON__TYPE_cstring          TENON__PLAIN(const char *, CSTRING, CHARS, )
#define TENON__TYPE_cstring_in(a, b)                                                               \
    TENON__PLAIN(const char *, CSTRING, CHARS, TENON__IN(integer, a, b))
#define TENON__TYPE_integer          TENON__PLAIN(int64_t, INTEGER, WHOLE, )
#define TENON__TYPE_integer_in(a, b) TENON__PLAIN(int64_t, INTEGER, WHOLE, TENON__IN(integer, a, b))
#define TENON__TYPE_number           TENON__PLAIN(double, NUMBER, REAL, )
#define TENON__TYPE_number_in(a, b)  TENON__PLAIN(double, NUMBER, REAL, TENON__IN(number, a, b))
#define TENON__TYPE_boolean          TENON__PLAIN(bool, BOOLEAN, TRUTH, )
#define TENON__TYPE_object           TENON__PLAIN(json_t *, OBJECT, NONE, )
#define TENON__TYPE_json             TENON__PLAIN(json_t *, JSON, NONE, )
#define TENON__TYPE_enum(e)          tenon__c_enum_##e, &tenon__enum_##e, TENON__WHOLE, ""
#define TENON__TYPE_struct(s)        struct s, &tenon__struct_##s, TENON__NONE, ""
#define TENON__TYPE_union(u)         struct u, &tenon__union_##u, TENON__NONE, ""
#define TENON__TYPE_type(name)       name, &tenon__alias_##name, TENON__EMPTY, ""
#define TENON__TYPE_array(t)                                                                       \
    TENON__HOLDER(ARRAY, EMPTY, , #t, (TENON__NESTS_##t), TENON__TYPE_##t)
#define TENON__TYPE_array_in(t, a, b)                                                              \
    TENON__HOLDER(ARRAY, EMPTY, TENON__IN(integer, a, b), #t, (TENON__NESTS_##t), TENON__TYPE_##t)
#define TENON__TYPE_map(t)                                                                         \
    TENON__HOLDER(MAP, EMPTY, , #t, (TENON__NESTS_##t), TENON__TYPE_##t)
#define TENON__TYPE_nullable(t)                                                                    \
    TENON__HOLDER(NULLABLE, NONE, , #t, (TENON__NESTS_##t), TENON__TYPE_##t)
#define TENON__TYPE_formatted(t, name) TENON__FORMATTED(name, #t, TENON__TYPE_##t)

#define TENON__IN(range, a, b)       .bounded = true, .range = {a, b}
#define TENON__C_ARRAY(c)            struct { c const *items; size_t count; }
#define TENON__C_MAP(c)                                                                            \
    struct { c const *values; size_t count; const char *const *keys; }
#define TENON__C_NULLABLE(c)         struct { c value; bool is_null; }
#define TENON__PLAIN(c, k, d, ...)                                                                 \
    TENON__NEW(c, TENON__##d, "", .kind = TENON_KIND_##k, .size = sizeof(c), __VA_ARGS__)
#define TENON__HOLDER(k, d, range, text, nests, ...)                                               \
    TENON__NEW(TENON__C_##k(TENON__1ST(__VA_ARGS__)), TENON__##d,                                  \
        TENON__ADVICE(text, nests, __VA_ARGS__), .kind = TENON_KIND_##k,                           \
        .size = sizeof(TENON__C_##k(TENON__1ST(__VA_ARGS__))), .of = TENON__2ND(__VA_ARGS__), range)
#define TENON__FORMATTED(name, text, ...)                                                          \
    TENON__NEW(TENON__1ST(__VA_ARGS__), TENON__3RD(__VA_ARGS__, ~),                                \
        TENON__ADVICE(text, (~), __VA_ARGS__), .format = "" name, TENON__INITIALIZER(__VA_ARGS__))
#define TENON__NEW(c, d, advice, ...)                                                              \
    c, (&(const tenon_type){__VA_ARGS__}), d, advice, (__VA_ARGS__)

/* Mistakes in type words. One that is unknown, or is inside itself, stays a single column. */
#define TENON__TYPE__Bool    TENON__WRONG("boolean, not bool")
#define TENON__TYPE_bool     TENON__TYPE__Bool
#define TENON__TYPE_int      TENON__WRONG("integer or integer_in(min, max), not a C type")
#define TENON__TYPE_long     TENON__TYPE_int
#define TENON__TYPE_unsigned TENON__TYPE_int
#define TENON__TYPE_size_t   TENON__TYPE_int
#define TENON__TYPE_int64_t  TENON__TYPE_int
#define TENON__TYPE_double   TENON__WRONG("number or number_in(min, max), not a C type")
#define TENON__TYPE_float    TENON__TYPE_double
#define TENON__TYPE_char     TENON__WRONG("string or cstring, not a C type")
#define TENON__TYPE_const    TENON__TYPE_char
#define TENON__WRONG(right)  TENON__NEW(int, TENON__NONE, "write " right, 0), ~
#define TENON__NESTS_array(...)    ~, TENON__NESTED
#define TENON__NESTS_array_in(...) ~, TENON__NESTED
#define TENON__NESTS_map(...)      ~, TENON__NESTED
#define TENON__NESTS_nullable(...) ~, TENON__NESTED
#define TENON__NESTED(text) "write TENON_TYPE(row, " text ") first, and type(row) in its place"
#define TENON__NO_TYPE(text) text " is no type: write string, cstring, integer, number, boolean, " \
    "enum(name), struct(name), array(type), or another word of tenon/declare.h"
#define TENON__ADVICE(text, nests, ...)                                                            \
    TENON__4TH(__VA_ARGS__, ~, ~, TENON__2ND(TENON__OPEN nests, TENON__NO_TYPE)(text))
#define TENON__HEED(what, advice) _Static_assert(sizeof(advice) == 1, what ": " advice)

/* Defaults: whether v will do, then its initializer. Registration checks that it is in range. */
#define TENON__WHOLE(v) _Generic(v, int: 1, long: 1, long long: 1, default: 0), v
#define TENON__TRUTH(v) _Generic(v, bool: 1, int: 1, default: 0), v
#define TENON__REAL(v)  _Generic(v, int: 1, long: 1, double: 1, default: 0), v
#define TENON__CHARS(v) _Generic(v, char *: 1, const char *: 1, default: 0), "" v
#define TENON__TEXT(v)  TENON__CHARS(v), sizeof v - 1
#define TENON__EMPTY(v) TENON__2ND(TENON__IF_##v, 0), 0
#define TENON__IF_empty ~, 1
#define TENON__NONE(v)  0, 0
#define TENON__DEFAULT(t, v) TENON__2ND(TENON__REST(TENON__TYPE_##t))(v)

/* Field words: tag, name, (what follows the member), (presence), type, doc. The last comma lets a
 * missing description reach the assertion that names it. */
#define TENON__ROW_required(id, ...)     ~, id, (), (TENON_REQUIRED), __VA_ARGS__,
#define TENON__ROW_optional(id, ...)     ~, id, (bool has_##id;), (TENON_OPTIONAL), __VA_ARGS__,
#define TENON__ROW_variant(tag, id, ...) tag, id, (), (TENON_VARIANT), __VA_ARGS__,
#define TENON__ROW_defaulted(id, t, v, ...) ~, id,                                                 \
    (_Static_assert(TENON__1ST(TENON__DEFAULT(t, v)), #id ": " #v " is no default for " #t);),     \
    (TENON_DEFAULTED, .fallback = &(TENON__1ST(TENON__TYPE_##t) const){                            \
        TENON__REST(TENON__DEFAULT(t, v))}), t, __VA_ARGS__,
#define TENON__ROW_value(constant, text) constant, text
#define TENON__ROW_tool(fn)              fn, 1, ()
#define TENON__ROW_command(fn)           fn, 2, ()
#define TENON__ROW_extern_tool(fn)       fn, 1, (extern const tenon_tool fn##_tenon__tool;)
#define TENON__ROW_extern_command(fn)    fn, 2, (extern const tenon_tool fn##_tenon__tool;)
#define TENON__ROW_resource(fn)          TENON__ROW_tool(fn)
#define TENON__ROW_prompt(fn)            TENON__ROW_tool(fn)
#define TENON__ROW_extern_resource(fn)   TENON__ROW_extern_tool(fn)
#define TENON__ROW_extern_prompt(fn)     TENON__ROW_extern_tool(fn)

/* A tool's clauses: role, struct, (qualifier if it reads, if it writes), trait. Readers overlap,
 * hence const. */
#define TENON__ROW_reads    call,  tenon_call, (, ),           .effect = TENON_READS
#define TENON__ROW_writes   call,  tenon_call, (, ),           .effect = TENON_WRITES
#define TENON__ROW_uses(s)  state, s,          (const, ),      .stateful = true, .state_name = #s
#define TENON__ROW_takes(s) args,  s,          (const, const), .input = &tenon__struct_##s
#define TENON__ROW_gives(s) out,   s,          (, ),           .output = &tenon__struct_##s
#define TENON__HAS_EFFECT(...)     TENON__HAS_EFFECT_(__VA_ARGS__, ~)
#define TENON__HAS_EFFECT_(a, ...) TENON__2ND(TENON__IS_EFFECT_##a)
#define TENON__IS_EFFECT_reads     ~, 1
#define TENON__IS_EFFECT_writes    ~, 1
#define TENON__EFFECT_reads(a, b)  a
#define TENON__EFFECT_writes(a, b) b

/* A toolset's clauses, uses() among them: role, then what that role's three passes need. */
#define TENON__ROW_stateless                 none, ~
#define TENON__ROW_opens(s, o, open, close)  opens, s, o, open, close
#define TENON__ROW_independent               flag, independent
#define TENON__ROW_serial                    flag, serial
#define TENON__ROW_needs_folders             flag, needs_folders
#define TENON__ROW_adds_tools                flag, adds_tools
#define TENON__ROW_strict                    flag, strict
#define TENON__ROW_runs_programs             flag, runs_programs
#define TENON__STATES(_, role, ...)          TENON__2ND(TENON__STATES_##role, +1)
#define TENON__STATES_flag                   ~, +0
#define TENON__GIVEN(_, role, ...)           TENON__GIVEN_##role(__VA_ARGS__, ~)
#define TENON__GIVEN_none(...)               void
#define TENON__GIVEN_opens(...)              void
#define TENON__GIVEN_state(s, ...)           struct s *state
#define TENON__GIVEN_flag(...)
#define TENON__SET_TRAIT(id, role, ...)      TENON__SET_##role(id, __VA_ARGS__, ~)
#define TENON__SET_none(...)
#define TENON__SET_state(id, s, ...)         .state = state, .state_name = #s,
#define TENON__SET_flag(id, flag, ...)       .flag = true,
#define TENON__SET_opens(id, s, o, ...)      .state_size = sizeof(struct s), .state_name = #s,     \
    .options = &tenon__struct_##o, .open = tenon__open_##id, .close = tenon__close_##id,
#define TENON__HOOKS(id, role, ...)          TENON__HOOKS_##role(id, __VA_ARGS__, ~)
#define TENON__HOOKS_flag(...)
#define TENON__HOOKS_none(id, ...)           typedef void tenon__kept_by_##id;
#define TENON__HOOKS_state(id, s, ...)       typedef struct s tenon__kept_by_##id;
#define TENON__HOOKS_opens(id, s, o, open, close, ...) TENON__HOOKS_state(id, s, ~)                \
    _Static_assert(TENON__IS(&open, bool (*)(tenon_setup *, struct s *, const struct o *)),        \
                   #open " must take the setup, struct " #s " and const struct " #o);              \
    _Static_assert(TENON__IS(&close, void (*)(struct s *)), #close " must take struct " #s);       \
    static bool tenon__open_##id(tenon_setup *setup, void *state, const void *options)             \
    { return open(setup, state, options); }                                                        \
    static void tenon__close_##id(void *state) { close(state); }

/* What a row becomes in each pass. */
#define TENON__MEMBER(s, tag, id, after, how, t, ...)                                              \
    TENON__HEED(#s "." #id, TENON__ADVICE(#t, (~), TENON__TYPE_##t));                              \
    _Static_assert(TENON__STARTS("\"", TENON__1ST(__VA_ARGS__)) &&                                 \
                   TENON__STARTS(".", TENON__2ND(__VA_ARGS__,)),                                   \
                   #s "." #id ": for a default write defaulted(" #id ", " #t ", DEFAULT, "         \
                   "DESCRIPTION); only settings such as .key can follow a description");           \
    _Static_assert(__builtin_strcmp(#t, "struct(" #s ")") &&                                       \
                   __builtin_strcmp(#t, "nullable(struct(" #s "))"), #s "." #id ": a struct can "  \
                   "hold itself only in an array: write array_in(struct(" #s "), 0, 1)");          \
    TENON__1ST(TENON__TYPE_##t) id; TENON__OPEN after TENON__NEEDS_DOC(#s "." #id, __VA_ARGS__);
#define TENON__FIELD(s, tag, id, after, how, t, ...) {.name = #id, .presence = TENON__OPEN how,    \
    .type = TENON__2ND(TENON__TYPE_##t), .offset = offsetof(struct s, id), .doc = "" __VA_ARGS__},
#define TENON__CONSTANT(_, constant, ...)         constant,
#define TENON__VALUE(_, constant, text)           (int)(constant),
#define TENON__SPELLING(_, constant, text)        "" text,
#define TENON__ROLE(fn, role, s, ...)             typedef struct s tenon__##role##_of_##fn;
#define TENON__PARAM(effect, role, s, quals, ...) , TENON__EFFECT_##effect quals struct s *
#define TENON__ARGUMENT(_, role, ...)             , role
#define TENON__TRAIT(_, role, s, quals, ...)      __VA_ARGS__,
#define TENON__IMPORT(_, fn, sort, declaration)   TENON__OPEN declaration
#define TENON__ENTRY(wanted, fn, sort, _)         TENON__ENTRY_##wanted##sort(&fn##_tenon__tool,)
#define TENON__ENTRY_11(...)                      __VA_ARGS__
#define TENON__ENTRY_22(...)                      __VA_ARGS__
#define TENON__ENTRY_12(...)
#define TENON__ENTRY_21(...)
#define TENON__SHARE(id, fn, sort, _)             typedef tenon__kept_by_##id tenon__state_of_##fn;
#define TENON__ONE(...)                           +1

/* What the first pass over each kind of table says of a row that it does not know. */
#define TENON__MEMBER_HINT(row)   ~, _Static_assert(0, #row ": write required(...), "              \
    "optional(...) or defaulted(...), or in a union variant(...)");
#define TENON__CONSTANT_HINT(row) ~, tenon__mistake = TENON__FAIL(#row ": write "                  \
    "value(CONSTANT, TEXT), or in a union variant(...)")
#define TENON__VALUE_HINT(row)    ~, TENON__FAIL(#row ": write value(CONSTANT, TEXT)")
#define TENON__ROLE_HINT(row)     ~, _Static_assert(0, #row ": write reads or writes, and then "   \
    "any of uses(state), takes(args) and gives(out)");
#define TENON__HOOKS_HINT(row)    ~, _Static_assert(0, #row ": write stateless, uses(state) or "   \
    "opens(...), and then traits from tenon/declare.h");
#define TENON__IMPORT_HINT(row)   ~, _Static_assert(0, #row ": write tool(handler) or "            \
    "command(handler)");

#define TENON__TABLE(k, c, ...)                                                                    \
    .kind = TENON_KIND_##k, .size = sizeof(c), .count = TENON__EACH(TENON__ONE, ~, __VA_ARGS__)
#define TENON__FIELDS(k, s, ...) TENON__TABLE(k, struct s, __VA_ARGS__), .name = #s,               \
    .fields = (const tenon_field[]){TENON__EACH(TENON__FIELD, s, __VA_ARGS__)}
#define TENON__NEEDS_DOC(what, ...)                                                                \
    _Static_assert(sizeof("" TENON__1ST(__VA_ARGS__)) > 1, what " needs a description")
#define TENON__FAIL(why)        sizeof(struct { _Static_assert(0, why); char c; })
#define TENON__STARTS(c, ...)   TENON__STARTS_(c, __VA_ARGS__)
#define TENON__STARTS_(c, ...)  (!__builtin_strncmp(#__VA_ARGS__ c, c, 1))
#define TENON__IS(expr, type) _Generic((expr), type: 1, default: 0)
#define TENON__LIST(f, rows)  TENON__REST(~ TENON__EACH(f, TENON__1ST rows, TENON__OPEN rows))

/* f(x, columns) for each row, 32 rows at a time. A macro cannot call itself, so each step has a
 * name of its own. Blank rows pad the table, and the first at the start of a step ends it. */
#ifdef __cplusplus
#define TENON__EACH(...) _Pragma("GCC error \"these macros are for C: use <tenon/tenon.hpp>\"")
#else
#define TENON__EACH(f, x, ...) TENON__FROM_0(f, x, __VA_ARGS__,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,)
#endif
#define TENON__FROM_0(...)   TENON__STEP(32, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_32(...)  TENON__STEP(64, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_64(...)  TENON__STEP(96, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_96(...)  TENON__STEP(128, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_128(...) TENON__STEP(160, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_160(...) TENON__STEP(192, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_192(...) TENON__STEP(224, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_224(...) TENON__STEP(256, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_256(...) TENON__STEP(288, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_288(...) TENON__STEP(320, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_320(...) TENON__STEP(352, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_352(...) TENON__STEP(384, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_384(...) TENON__STEP(416, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_416(...) TENON__STEP(448, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_448(...) TENON__STEP(480, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_480(...) TENON__STEP(512, __VA_ARGS__)(TENON__DROP(__VA_ARGS__))
#define TENON__FROM_512(...) _Pragma("GCC error \"a table can have at most 512 rows\"")
#define TENON__STEP(n, ...)                                                                        \
    TENON__32(__VA_ARGS__) TENON__NEXT(TENON__FROM_##n, TENON__DROP(__VA_ARGS__))
#define TENON__NEXT(...)     TENON__UNLESS_BLANK(__VA_ARGS__)
#define TENON__UNLESS_BLANK(step, f, x, row, ...) TENON__2ND(TENON__BLANK_##row, step)
#define TENON__DROP(f, x, A,B,C,D,E,F,G,H, I,J,K,L,M,N,O,P, Q,R,S,T,U,V,W,X, a,b,c,d,e,g,h,i, ...) \
    f, x, __VA_ARGS__
#define TENON__32(f, x, A,B,C,D,E,F,G,H, I,J,K,L,M,N,O,P, Q,R,S,T,U,V,W,X, a,b,c,d,e,g,h,i, ...)   \
    TENON__8(f, x, A,B,C,D,E,F,G,H) TENON__8(f, x, I,J,K,L,M,N,O,P)                                \
    TENON__8(f, x, Q,R,S,T,U,V,W,X) TENON__8(f, x, a,b,c,d,e,g,h,i)
#define TENON__8(f, x, A,B,C,D,E,F,G,H) TENON__1(f, x, A) TENON__1(f, x, B) TENON__1(f, x, C)      \
    TENON__1(f, x, D) TENON__1(f, x, E) TENON__1(f, x, F) TENON__1(f, x, G) TENON__1(f, x, H)
#define TENON__1(f, x, row)                                                                        \
    TENON__2ND(TENON__BLANK_##row, TENON__FILLED)(f, x, row, TENON__ROW_##row)
#define TENON__FILLED(f, x, row, ...)                                                              \
    TENON__IF_LIST(TENON__2ND(__VA_ARGS__, ()), TENON__UNKNOWN, TENON__KNOWN)                      \
    (f, x, row, __VA_ARGS__)
#define TENON__KNOWN(f, x, row, ...)   f(x, __VA_ARGS__)
#define TENON__UNKNOWN(f, x, row, ...) TENON__2ND(f##_HINT(row), )
#define TENON__BLANK_          ~, TENON__SKIP
#define TENON__SKIP(...)
#define TENON__IF_LIST(x, yes, no) TENON__3RD(TENON__PAIR x, yes, no)
#define TENON__PAIR(...)       ~, ~
#define TENON__OPEN(...)       __VA_ARGS__
#define TENON__1ST(...)        TENON__1ST_(__VA_ARGS__, ~)
#define TENON__1ST_(a, ...)    a
#define TENON__2ND(...)        TENON__2ND_(__VA_ARGS__, 0, ~)
#define TENON__2ND_(a, b, ...) b
#define TENON__3RD(...)        TENON__3RD_(__VA_ARGS__, ~, ~)
#define TENON__3RD_(a, b, c, ...) c
#define TENON__4TH(...)        TENON__4TH_(__VA_ARGS__, ~)
#define TENON__4TH_(a, b, c, d, ...) d
#define TENON__REST(...)       TENON__REST_(__VA_ARGS__)
#define TENON__REST_(a, ...)   __VA_ARGS__
// clang-format on

#endif

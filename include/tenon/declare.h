/* declare.h - the words that declare a tool.
 *
 * A declaration gives both the C type that a handler reads and the descriptor from which its
 * schema, validation and error messages follow, so the two cannot drift. A table has at most 512
 * rows. The lower-case words stay free for your own names.
 *
 *     type word                    in C
 *     string                       tenon_string
 *     cstring                      const char *; refuses NUL, as a path must
 *     string_in(a, b)              a string of from a to b characters; likewise cstring_in
 *     formatted(t, "date")         a string type t, in one of JSON Schema's formats
 *     integer, integer_in(a, b)    int64_t; INT64_MIN or INT64_MAX leaves a side open
 *     number, number_in(a, b)      double; INFINITY leaves a side open
 *     boolean                      bool
 *     enum(e), struct(s)           enum e, struct s
 *     union(u)                     struct u {tag, and one member for each variant}
 *     array(t), array_in(t, a, b)  {items, count}, with from a to b items
 *     map(t)                       {values, count, keys}, in the order sent
 *     nullable(t)                  {value, is_null}
 *     object, json                 json_t *: any object, any value
 *     type(name)                   what TENON_TYPE named
 */
#ifndef TENON_DECLARE_H
#define TENON_DECLARE_H

#include <tenon/expand.h>

/* So that gcc reports a mistake at the author's own line, with no trail through these macros. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

/* TENON_ENUM(name, value(CONSTANT, "on the wire"), ...) */
#define TENON_ENUM(name, ...) TENON__ENUM(name, __VA_ARGS__)

/* The same for constants that exist already, of any `c_type` as large as an int. It need not list
 * them all. TENON_ENUM_OF(level, enum log_level, value(LOG_WARN, "warn"), ...) */
#define TENON_ENUM_OF(name, c_type, ...) TENON__ENUM_OF(name, c_type, __VA_ARGS__)

/* TENON_STRUCT(name,
 *     required(field, type, "description"),
 *     optional(field, type, "description"),           also gives has_field; if absent, a string is
 *                                                      empty, and a cstring NULL
 *     defaulted(field, type, default, "description"))  an array's or a map's default is `empty`
 * A field may end in settings of tenon_field, such as .key = "wireName". */
#define TENON_STRUCT(name, ...) TENON__STRUCT(name, __VA_ARGS__)

/* TENON_UNION(name, variant(TAG, member, type, "description"), ...): the first that fits wins. */
#define TENON_UNION(name, ...) TENON__UNION(name, __VA_ARGS__)

/* A struct or a union may hold itself, inside an array or a map. For two that hold each other,
 * announce the later one first: TENON_FORWARD(struct(name)) or TENON_FORWARD(union(name)). */
#define TENON_FORWARD(type) TENON__FORWARD(type)

/* Names a type, as a typedef. It is how a word nests inside itself, as in array(type(row)). */
#define TENON_TYPE(name, type) TENON__ALIAS(name, type)

/* TENON_TOOL(handler, (reads or writes, uses(state), takes(args), gives(out)), "description")
 * Each clause after the effect may be left out, and each is one more parameter of the handler,
 * after the call; a reader's state is const. It may end in settings of tenon_tool, such as
 * .title = "Add" or .run = TENON_INLINE. */
#define TENON_TOOL(handler, clauses, ...) TENON__TOOL(static, handler, clauses, __VA_ARGS__)
#define TENON_TOOL_OF(handler) (&handler##_tenon__tool)

/* The same for a tool that another file's toolset lists, as extern_tool(handler) or
 * extern_command(handler). Its handler's name must be unique in the program. */
#define TENON_EXTERN_TOOL(handler, clauses, ...) TENON__TOOL(, handler, clauses, __VA_ARGS__)

/* TENON_TOOLSET(name, (state, traits...), "description", tool(handler), command(handler), ...)
 * defines the function name_toolset. Its state is one of
 *     stateless                       name_toolset(void)
 *     uses(s)                         name_toolset(struct s *), which borrows yours
 *     opens(s, options, open, close)  name_toolset(void); tenon zeroes a struct s, and calls
 *                                     bool open(tenon_setup *, struct s *, const struct options *)
 *                                     and, at the end, void close(struct s *)
 * and its traits are any of
 *     independent                     its calls need no order among themselves
 *     serial                          no two of its calls overlap, not even readers
 *     needs_folders                   its tools use the allowed folders
 *     strict                          its readers refuse an unknown parameter, as writers do
 *     runs_programs                   its calls start after the writes of files sent before them
 *     adds_tools                      its open function makes tools, so it may list none here
 * The field allow_host of the options is --allow-host, and an array can be repeated. A toolset with
 * a required option is served exactly when that is given.
 * A command is declared as a tool is, and runs as `PROGRAM name COMMAND WORD...`, with one word for
 * each field, and no deadline. One with the toolset's own name is just `PROGRAM name WORD...`. */
#define TENON_TOOLSET(name, clauses, ...) TENON__TOOLSET(name, clauses, __VA_ARGS__)

/* A renderer is tenon_result fn(tenon_call *, type). C converts between enums in silence, so each
 * states its type once. One for errors also says when `error` is one: error != ATLAS_OK. It
 * goes through its errors with TENON_SWITCH. */
#define TENON_RENDERER(fn, type) TENON__RENDERER(fn, type)
#define TENON_ERROR_RENDERER(fn, type, is_error) TENON__ERROR_RENDERER(fn, type, is_error)

/* Evaluates `expression` once, and if it gives an error, returns that rendered. */
#define TENON_TRY(call, expression, explain) TENON__TRY(call, expression, explain)

/* The whole body of a handler that is one fallible call, which stores its value at TENON_OUT. */
#define TENON_ANSWER(call, expression, show, explain) TENON__ANSWER(call, expression, show, explain)
#define TENON_OUT (&tenon__value)

#endif

/* format.h - version 1 of the file, which tenon-store(7) describes. Stores that people have depend
 * on every word here: a change is a new version, which must still open this one. */
#ifndef STORE_FORMAT_H
#define STORE_FORMAT_H

#define STORE_APPLICATION_ID 0x746e6f6e /* "tnon" */
#define STORE_VERSION 1

/* The tables that follow from the revisions, in the schema named. */
#define STORE_INDEX_TABLES(schema)                                                                 \
    "CREATE TABLE " schema ".subjects ("                                                           \
    "id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, archived INTEGER NOT NULL);"               \
    "CREATE INDEX " schema ".subjects_by_state ON subjects (archived, name);"                      \
    "CREATE TABLE " schema ".heads ("                                                              \
    "subject INTEGER, archived INTEGER, hash BLOB, PRIMARY KEY (subject, archived, hash)"          \
    ") WITHOUT ROWID;"                                                                             \
    "CREATE TABLE " schema ".parents ("                                                            \
    "subject INTEGER, hash BLOB, PRIMARY KEY (subject, hash)) WITHOUT ROWID;"

#define STORE_QUOTED(number) #number
#define STORE_PRAGMA(name, number) "PRAGMA " name " = " STORE_QUOTED(number) ";"

#define STORE_SCHEMA                                                                               \
    STORE_PRAGMA("application_id", STORE_APPLICATION_ID)                                           \
    STORE_PRAGMA("user_version", STORE_VERSION)                                                    \
    "CREATE TABLE blobs (hash BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL);" STORE_INDEX_TABLES(     \
        "main")

#endif

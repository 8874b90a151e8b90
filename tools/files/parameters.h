/* parameters.h - the parameters that several tools share. */
#ifndef FILES_PARAMETERS_H
#define FILES_PARAMETERS_H

#include <math.h>
#include <tenon/tenon.h>

#define FILES_PATH ", absolute or relative to the first allowed directory"
#define FILES_ENCODING "Such as windows-1252; not needed for UTF-8, or a file with a BOM"
#define FILES_SKIP_IGNORED "Leave out .git and whatever .gitignore files exclude"

TENON_STRUCT(files_path_args,
    required(path, cstring, "The path, absolute or relative"));

#endif

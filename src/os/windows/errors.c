/* errors.c - Windows' error codes as errnos, and the words for those. */
#include "os/windows/convert.h"

#ifndef ERROR_ELEVATION_REQUIRED /* older versions of mingw-w64 lack these */
#define ERROR_VIRUS_INFECTED 225
#define ERROR_STOPPED_ON_SYMLINK 681
#define ERROR_ELEVATION_REQUIRED 740
#define ERROR_DISK_QUOTA_EXCEEDED 1295
#endif

enum { CLOUD_NOT_SUPPORTED = 379, CLOUD_IN_USE = 391, CLOUD_DENIED = 395, CLOUD_HARD_LINKS = 396 };

int tenon_errno_of(DWORD code) {
    switch (code) {
    case ERROR_SUCCESS: return 0;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_MOD_NOT_FOUND:
    case ERROR_ENVVAR_NOT_FOUND:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_LOGON_FAILURE:
    case ERROR_ELEVATION_REQUIRED:
    case ERROR_CANT_ACCESS_FILE:
    case CLOUD_DENIED:
    case ERROR_VIRUS_INFECTED: return EACCES;
    case ERROR_PRIVILEGE_NOT_HELD:
    case ERROR_INVALID_OWNER:
    case ERROR_INVALID_PRIMARY_GROUP: return EPERM;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case CLOUD_IN_USE:
    case ERROR_USER_MAPPED_FILE: return ETXTBSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_TOO_MANY_LINKS: return EMLINK;
    case ERROR_CANT_RESOLVE_FILENAME:
    case ERROR_STOPPED_ON_SYMLINK: return ELOOP;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_BUFFER_OVERFLOW: return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case ERROR_DISK_QUOTA_EXCEEDED: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_NOT_READY: return ENODEV;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_NO_SYSTEM_RESOURCES:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: return EPIPE;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH: return ENOEXEC;
    case ERROR_OPERATION_ABORTED: return ECANCELED;
    case ERROR_SEM_TIMEOUT:
    case ERROR_TIMEOUT: return ETIMEDOUT;
    case ERROR_BUSY: return EBUSY;
    case ERROR_INVALID_PARAMETER:
    case ERROR_NOT_A_REPARSE_POINT: return EINVAL;
    case ERROR_INVALID_FUNCTION:
    case ERROR_NOT_SUPPORTED:
    case CLOUD_NOT_SUPPORTED:
    case CLOUD_HARD_LINKS:
    case ERROR_CALL_NOT_IMPLEMENTED: return ENOTSUP;
    default: return EIO;
    }
}

/* In place of the C runtime's, which says "Unknown error" of every errno that POSIX added to C. */
char *strerror(int error) {
    switch (error) {
    case EBUSY: return "Device or resource busy";
    case ECANCELED: return "Operation canceled";
    case EILSEQ: return "Windows does not allow that name or text";
    case ELOOP: return "Too many levels of symbolic links";
    case ENAMETOOLONG: return "File name too long";
    case ENOMEM: return "Cannot allocate memory";
    case ENOTSUP: return "Operation not supported";
    case EOVERFLOW: return "Value too large for defined data type";
    case ETIMEDOUT: return "Timed out";
    case ETXTBSY: return "Another program has it open; close it there and try again";
    default: return error >= 0 && error < _sys_nerr ? _sys_errlist[error] : "Unknown error";
    }
}

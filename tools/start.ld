/* start.ld - gathers what a start runs and reads, away from the bulk of PCRE2 and the toolsets.
 *
 * The kernel maps a file's pages in runs of 64 KiB, so each stray function costs a fault and a run.
 * Only the layout changes: whatever is not named here stays where the linker would put it.
 */
SECTIONS {
    .text.start : {
        *crt*.o(.text .text.*)
        *libc_nonshared.a:*(.text)
        *(.text.startup .text.startup.* .text.*_toolset .text.tenon__open_*)
        *libtenon-store.a:*place.c.o(.text.*) *(.text.store_create)
        /* The libraries, less the files that a start never runs. */
        EXCLUDE_FILE(*:pack*) *libjansson.a:*(.text .text.*)
        EXCLUDE_FILE(*:fs* *:*inotify* *:inet* *:process* *:stream* *:tcp* *:udp*)
            *libuv*.a:*(.text .text.*)
        EXCLUDE_FILE(*:cli_* *:export_* *:*glob* *:*find* *:*isolate*) *libtenon.a:*(.text .text.*)
        *libtenon.a:cli_main.*(.text.*) *libtenon.a:cli_options.*(.text.*)
        *libtenon.a:cli_compose.*(.text.*) *libtenon.a:cli_serv*(.text.*)
        *libtenon.a:cli_lookup.*(.text.*)
    }
} INSERT BEFORE .text;

SECTIONS {
    .rodata.start : {
        *main.c.o(.rodata .rodata.*)
        *libjansson.a:*(.rodata .rodata.*)
        *libuv*.a:*(.rodata .rodata.*)
        *libtenon*.a:*(.rodata .rodata.*)
    }
    /* nettle asks the processor what it can do, which is slow in a virtual machine. Without its
     * constructor it asks at its first use, as on systems that have no constructors. */
    /DISCARD/ : { *libnettle.a:*(.init_array) }
} INSERT AFTER .rodata;

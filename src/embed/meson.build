library_sources += files('embed.c')

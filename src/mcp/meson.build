library_sources += files(
  'calls.c',
  'content.c',
  'dispatch.c',
  'lifecycle.c',
  'listing.c',
  'reply.c',
  'resume.c',
  'roots.c',
  'session.c',
  'subscriptions.c',
)

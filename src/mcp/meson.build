library_sources += files(
  'calls.c',
  'client_requests.c',
  'content.c',
  'dispatch.c',
  'lifecycle.c',
  'lines.c',
  'listing.c',
  'reply.c',
  'roots.c',
  'server.c',
  'session.c',
  'subscriptions.c',
)

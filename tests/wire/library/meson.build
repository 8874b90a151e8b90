# These tests install the build as it stands, so all that gets installed must have been built.
test_programs += [static_libtenon, shared_libtenon, installed_toolsets, man_pages]

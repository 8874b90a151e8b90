/* conformance_forms.h - the conformance server's handlers that ask the client for something. */
#ifndef CONFORMANCE_FORMS_H
#define CONFORMANCE_FORMS_H

#include <tenon/tenon.h>

tenon_toolset forms_toolset(void);
tenon_toolset rooted_toolset(void);

#endif

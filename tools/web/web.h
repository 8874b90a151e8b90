/* web.h - HTTP requests to the hosts that the user allowed, with pages as Markdown. */
#ifndef TENON_WEB_H
#define TENON_WEB_H

#include <tenon/tenon.h>

tenon_toolset web_toolset(void);

#endif

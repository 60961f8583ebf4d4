/* The version of these headers, and of the library that is linked. For C and C++. */
#ifndef FRUSTA_VERSION_H
#define FRUSTA_VERSION_H

#include "frusta/export.h"

#define FRUSTA_VERSION_MAJOR 0
#define FRUSTA_VERSION_MINOR 2
#define FRUSTA_VERSION_PATCH 0

/* One number that grows with each version: 1.2.3 is 10203. */
#define FRUSTA_VERSION (FRUSTA_VERSION_MAJOR * 10000 + FRUSTA_VERSION_MINOR * 100 + FRUSTA_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

/* The FRUSTA_VERSION that the library was built with. */
FRUSTA_API int frusta_version(void);

#ifdef __cplusplus
}
#endif

#endif
